package inbox

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/config"
	"traybridge/e2e/harness"
	"traybridge/internal/i18n"
)

func control(key string) string { return fmt.Sprintf("[id='setting-%s']", key) }

func (s scene) waitSetting(want string, args ...string) {
	s.T.Helper()
	harness.Eventually(s.T, fmt.Sprint(args, " to be ", want), func() bool {
		return strings.TrimSpace(s.app.Run(append([]string{"config", "get"}, args...)...)) == want
	})
}

func TestEverySettingHasALabelledControl(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.ask("Makes the project known")
	s.Press("Alt+s")
	s.WaitFor(".setting")
	s.Press("PageDown")
	s.Until(`document.querySelector('.settings-scroll').scrollTop > 0`)
	for _, project := range []string{"", s.app.Project} {
		s.Choose("#settings-scope", project)
		for _, field := range config.Fields() {
			if strings.Contains(field.Key, "button") || field.Kind == config.Replies {
				continue // the quick replies have an editor of their own
			}
			if (project == "" && field.ProjectOnly) || (project != "" && !field.PerProject) {
				s.WaitGone(control(field.Key))
				continue
			}
			s.WaitFor(fmt.Sprintf("label[for='setting-%s']", field.Key), i18n.T("setting."+field.Key))
		}
	}
}

func TestSettingsOpenBeforeTheListHasArrived(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.Call("Page.addScriptToEvaluateOnNewDocument", harness.Args{
		"source": `JSON.parse = ((parse) => (text) => parse(text.replace('"type":"list"', '"type":"late"')))(JSON.parse)`,
	})
	s.Reload()
	s.WaitFor(`[data-connection=online]`)
	s.Press("Alt+s")
	s.WaitFor(control("expire_after"))

	s.WaitFor(".quick-label")
	s.Until(`((e) => (e.scrollTop = e.scrollHeight, document.querySelector('.contents-item:last-child').ariaCurrent === 'true'))(document.querySelector('.settings-scroll'))`)
}

func TestSettingsAreSavedOrRefusedBesideTheField(t *testing.T) {
	t.Parallel()
	s := open(t, "TRAYBRIDGE_MAX_WAITS=7")
	s.Press("Alt+s")
	s.Fill(control("expire_after"), "soon")
	s.Press("Enter")
	s.WaitFor("#error-expire_after", "cannot be “soon”")
	s.Click(control("sound"))
	s.waitSetting("false", "sound")
	expect(t, "what was typed", s.Text(control("expire_after")), "soon")
	s.Fill(control("expire_after"), "90")
	s.Press("Tab")
	s.Until(`document.querySelector(%s).value === '1m30s'`, control("expire_after"))
	s.WaitGone("#error-expire_after")

	s.WaitFor(".setting:has(#setting-max_waits:disabled)", "Set by TRAYBRIDGE_MAX_WAITS")
	s.app.Run("config", "set", "theme", "dark")
	s.Until(`document.querySelector('#setting-theme').value === 'dark' && getComputedStyle(document.body).colorScheme === 'dark'`)
	s.Click(".setting:has(#setting-theme) button", "Reset")
	s.waitSetting("system", "theme")

	s.Press("Alt+Shift+P")
	s.Type("/no/such/folder")
	s.Press("Enter")
	s.WaitFor("dialog .error", "not a folder")
	s.Fill("dialog input", "~/shop/")
	s.Press("Enter")
	s.WaitFor(".notice", "this project only")
	s.Choose(control("suffix_mode"), "force")
	s.waitSetting("force", "suffix_mode", "--project", s.app.Project)
	s.waitSetting("smart", "suffix_mode")
	s.Click(".setting:has(#setting-suffix_mode) button", "Follow the setting for all projects")
	s.waitSetting("smart", "suffix_mode", "--project", s.app.Project)
}

func TestBrokenSettingsFileIsShownAndLeftAlone(t *testing.T) {
	t.Parallel()
	s := open(t)
	const broken = "sound: true\ntheme: purple\n"
	s.app.Configure(broken)
	s.WaitFor(".banner", "line 2")
	s.Press("Alt+s")
	s.Click(control("sound"))
	s.WaitFor("#error-sound", "line 2")
	s.Until(`document.querySelector('#setting-sound').checked`)
	text, _ := os.ReadFile(s.app.Dirs.ConfigFile())
	expect(t, "the file", string(text), broken)
	s.app.Configure("theme: dark\n")
	s.WaitGone(".banner")
}

func TestLanguageAndSuffixSwitchBesideADraft(t *testing.T) {
	t.Parallel()
	s := open(t)
	call := s.ask("Which?", "One")
	s.Press("Alt+1")
	s.Type("ac")
	s.Press("ArrowLeft", "Alt+l")
	s.WaitFor("button.send", "发送")
	s.Until(`document.documentElement.lang === 'zh-CN' && document.title === '(1) 收件箱 · traybridge'`)
	s.waitSetting("zh-CN", "language")
	s.Type("b")

	s.app.Run("config", "set", "language", "zh-TW", "--project", s.app.Project)
	s.WaitFor("button.send", "傳送")
	s.Choose(".language select", "en")
	s.WaitFor("button.send", "Send")
	s.waitSetting("en", "language", "--project", s.app.Project)

	s.Choose(".suffix select", "none")
	s.Press("Ctrl+Enter")
	result := call.Result()
	expect(t, "reply", result.Feedback, "One\n\nabc")
	expect(t, "next", result.Next, "")
	s.Press("Alt+s")
	s.WaitFor("h1", "设置")
}

func TestCustomIcon(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.Press("Alt+s")
	s.Fill(control("icon"), filepath.Join(s.app.Home, "missing.png"))
	s.Press("Enter")
	s.WaitFor("#error-icon", "missing.png")
	s.Fill(control("icon"), filepath.Join(harness.Root(), "packaging", "icons", "traybridge-64.png"))
	s.Press("Enter")
	s.Until(`((logo) => logo.src.startsWith('blob:') && logo.naturalWidth > 0 && document.querySelector('link[rel=icon]').href === logo.src)(document.querySelector('.nav .logo'))`)
}

func TestWindowFollowsANewPort(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.ask("Which?")
	s.Type("kept")
	other, err := net.Listen("tcp4", "127.0.0.1:0")
	harness.Must(t, err)
	_, port, _ := net.SplitHostPort(other.Addr().String())
	s.Press("Alt+s")
	s.Fill(control("inbox.port"), port)
	s.Press("Enter")
	s.WaitFor("[id='error-inbox.port']", "cannot use port "+port)

	harness.Must(t, other.Close())
	s.app.Run("config", "set", "sound", "false")
	s.Until(`location.port === %s && document.querySelector('[data-connection=online] .setting')`, port)
	s.Press("Alt+i")
	waitForText(s.Page, "kept")
}
