package inbox

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"traybridge/e2e/harness"
)

const windowTitle = "Inbox · traybridge"

// withChromium makes a real Chromium, with a profile of its own, the default browser.
func withChromium(t *testing.T) (*harness.Desktop, *harness.App) {
	harness.Need(t, "chromium", "xdg-settings")
	desk := harness.NewDesktop(t)
	app := harness.New(t, desk.Env...)
	write := func(path, content string) {
		harness.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(app.Home, path)), 0o700))
		harness.Must(t, os.WriteFile(filepath.Join(app.Home, path), []byte(content), 0o600))
	}
	write(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/http=own-chromium.desktop\n")
	write(".local/share/applications/own-chromium.desktop", "[Desktop Entry]\nType=Application\nName=Chromium\nExec=chromium --"+
		strings.Join(harness.ChromiumFlags(), " --")+` --test-type --mute-audio --password-store=basic "--user-data-dir=`+app.Home+"/my profile\" %U\n")
	t.Cleanup(func() {
		for _, window := range desk.Windows(windowTitle) {
			if pid := window.PID(); pid > 0 {
				_ = syscall.Kill(pid, syscall.SIGTERM)
				window.WaitClosed()
			}
		}
	})
	return desk, app
}

func TestOneWindowIsReusedAndRemembersItsSize(t *testing.T) {
	t.Parallel()
	desk, app := withChromium(t)
	app.Configure("popup: inbox\n")
	app.Run("open", "settings")
	window := desk.WaitWindow(windowTitle)
	if arguments := window.Arguments(); !strings.Contains(arguments, "--app=http://127.0.0.1:") {
		t.Errorf("not an app-style window: %s", arguments)
	}
	harness.Eventually(t, "the first size", func() bool { return window.Bounds().Dx() > 1200 && window.Bounds().Dx() <= 1240 })
	harness.Eventually(t, "room for the title bar", func() bool { return window.Bounds().Min.Y >= 16 && window.Bounds().Max.Y <= 768 })

	// The next daemon brings it up for a question, and it makes way again once that is handed over.
	harness.Eventually(t, "the window to have the focus", window.Active)
	desk.Xdotool("windowminimize", window.ID)
	harness.Eventually(t, "the window to go", func() bool { return !window.Active() })
	app.Run("restart")
	call := app.Shim("cursor-vscode", "--max-wait", "5m").Ask("Shall I go on?")
	desk.WaitWindow("(1) " + windowTitle)
	harness.Eventually(t, "the reply box to take keys", func() bool {
		if window.Active() {
			desk.Xdotool("key", "y")
		}
		return app.List()[0].Draft != ""
	})
	desk.Xdotool("key", "ctrl+Return")
	expect(t, "status", call.Result().Status, "answered")
	harness.Eventually(t, "the window to step aside", func() bool { return !window.Active() })

	app.Run("open")
	harness.Eventually(t, "the window to come back", window.Active)
	expect(t, "windows", len(desk.Windows(windowTitle)), 1)
	desk.Xdotool("windowsize", window.ID, 700, 520)
	harness.Eventually(t, "the new size", func() bool { return window.Bounds().Dx() == 700 && window.Painted() })
	size := window.Bounds().Size()
	desk.Xdotool("key", "ctrl+w")
	window.WaitClosed()
	app.Run("open")
	window = desk.WaitWindow(windowTitle)
	harness.Eventually(t, "the remembered size", func() bool { return window.Bounds().Size() == size })
}

func TestOpenSaysWhatToDoWithoutABrowser(t *testing.T) {
	t.Parallel()
	refusal := harness.New(t).Try("open")
	if refusal.Code == 0 || !strings.Contains(refusal.Stderr, "no desktop") || !strings.Contains(refusal.Stderr, "open --print") {
		t.Errorf("without a desktop: %+v", refusal)
	}
	refusal = harness.New(t, append(harness.NewDesktop(t).Env, "PATH=/nowhere", "BROWSER=/bin/false")...).Try("open")
	if refusal.Code == 0 || !strings.Contains(refusal.Stderr, "/bin/false: exit status 1") {
		t.Errorf("with a failing browser: %+v", refusal)
	}
}
