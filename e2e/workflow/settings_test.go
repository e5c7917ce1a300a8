package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

func TestConfigCommandsNeedNoDaemon(t *testing.T) {
	t.Parallel()
	app := harness.New(t).Configure("# mine\nsound: true # keep\n")
	equal(t, app.Run("config", "path"), app.Dirs.ConfigFile()+"\n")
	app.Run("config", "set", "sound", "off")
	app.Run("config", "set", "push.ntfy.token", "hush")
	contains(t, read(app.Dirs.ConfigFile()), "# mine\nsound: false # keep\n")
	contains(t, app.Run("config", "get"), "sound: false\n", "expire_after: 12h\n", "push.ntfy.token: ********\n")
	equal(t, app.Run("config", "get", "push.ntfy.token"), "hush\n")

	refused := app.Try("config", "set", "popup", "sideways")
	equal(t, refused.Code, 1)
	contains(t, refused.Stderr, "auto, native, inbox, never")
	contains(t, app.Try("config", "set", "language", "en", "--project", "missing").Stderr, "not a folder")
	contains(t, app.Try("config", "get", "run_command").Stderr, "--project DIR")
	contains(t, app.Try("config", "set", "visible_buttons", "lgtm").Stderr, "no quick reply has that id")

	before, rules := read(app.Dirs.ConfigFile()), write(t, besideConfig(app, oneShotFile), "0|once\n")
	backup := strings.TrimSpace(app.Run("config", "backup"))
	app.Run("config", "unset", "sound")
	equal(t, app.Run("config", "get", "sound"), "true\n")
	contains(t, app.Run("config", "restore"), backup)
	equal(t, read(app.Dirs.ConfigFile()), before)
	contains(t, app.Run("auto-reply"), "are on")

	write(t, rules, "# it has fired\n")
	contains(t, app.Run("config", "restore"), "paused")
	equal(t, read(rules), "0|once\n")
	for _, path := range []string{backup, app.Dirs.ConfigFile()} {
		info, err := os.Stat(path)
		harness.Must(t, err)
		equal(t, info.Mode().Perm(), 0o600)
	}
	equal(t, app.Try("status").Code, 1)
}

func TestAProjectsSettingsApplyAtOnceHoweverItIsSpelled(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	shim, link := app.Shim("cursor"), filepath.Join(app.Home, "link")
	harness.Must(t, os.Symlink(app.Project, link))
	app.PID()
	app.Run("config", "set", "suffix_mode", "force", "--project", link)
	app.Run("config", "set", "suffix_mode", "none", "--project", ".")
	equal(t, strings.Count(read(app.Dirs.ConfigFile()), "- path:"), 1)
	for folder, hasNext := range map[string]bool{app.Project + "/": false, link: false, app.Home: true} {
		result := answer(app, shim.Feedback(harness.Args{"summary": "Go?", "project_directory": folder}), "yes")
		equal(t, result.Next != "", hasNext)
	}
}

func TestHandEditsAndABrokenFile(t *testing.T) {
	t.Parallel()
	app := harness.New(t, "PUSHOVER_TOKEN=from-the-environment")
	app.PID()
	app.Env = append(app.Env, "PUSHOVER_TOKEN=")
	equal(t, app.Run("config", "get", "push.pushover.token"), "from-the-environment\n")
	contains(t, app.Try("config", "set", "push.pushover.token", "mine").Stderr, "PUSHOVER_TOKEN overrides")

	write(t, app.Dirs.ConfigFile(), "\ufeffsuffix_mode: none\r\nsond: false\r\n")
	harness.Eventually(t, "the edit", func() bool { return strings.Contains(app.Try("status").Stderr, "Did you mean sound?") })

	const broken = "suffix_mode: force\nmax_waits: many\n"
	write(t, app.Dirs.ConfigFile(), broken)
	app.Run("restart")
	contains(t, app.Try("status").Stderr, "line 2", "max_waits")
	contains(t, app.Try("config", "set", "sound", "false").Stderr, "line 2")
	equal(t, answer(app, app.Shim("cursor").Ask("Go?"), "yes").Next, "")
	equal(t, read(app.Dirs.ConfigFile()), broken)
}

func TestAMistakeIsWhollyInTheUsersLanguage(t *testing.T) {
	t.Parallel()
	app := harness.New(t).Configure("language: zh-CN\nsond: false\n")
	app.OpenInbox().WaitFor("body", "第 2 行：没有“sond”这项设置")
}

func TestTroubleIsNotified(t *testing.T) {
	t.Parallel()
	desk := harness.NewDesktop(t)
	notifications := desk.StartNotifications()
	app := harness.New(t, desk.Env...).Configure("popup: never\n")
	app.PID()
	write(t, app.Dirs.ConfigFile(), "popup: never\ntheme: pink\n")
	notifications.Wait("line 2: theme cannot be")
	write(t, besideConfig(app, loopFile), "0|go on\nsoon|go on\n")
	notifications.Wait("“soon” is not a number")

	shim := app.Shim("cursor")
	for range 25 {
		equal(t, shim.Ask("Again?").Result().Status, "auto_replied")
	}
	held := shim.Ask("Again?")
	notifications.Wait("An agent is spinning")
	equal(t, answer(app, held, "stop").Status, "answered")
}
