//go:build linux

package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"traybridge/e2e/harness"
)

// installBrowser makes Chromium the default browser. It ends with the desktop.
func (s *seat) installBrowser() {
	harness.Need(s.T, "chromium")
	chromium, err := exec.LookPath("chromium")
	harness.Must(s.T, err)
	script := filepath.Join(s.Home, "chromium")
	harness.Must(s.T, os.WriteFile(script, []byte("#!/bin/sh\nPATH='"+os.Getenv("PATH")+"' exec '"+chromium+
		"' --password-store=basic --"+strings.Join(harness.ChromiumFlags(), " --")+` "$@"`+"\n"), 0o700))
	s.Env = append(s.Env, "BROWSER="+script)
}

// inboxInFront waits for the inbox to have the keyboard and a draft of the one open question.
func (s *seat) inboxInFront() (inbox harness.Window) {
	harness.Eventually(s.T, "the inbox", func() bool {
		for _, inbox = range s.desktop.Windows("(1)") {
			return inbox.Active()
		}
		return false
	})
	// A browser drops the keys that come before its first paint.
	harness.Eventually(s.T, "a draft", func() bool { s.desktop.Xdotool("key", "y"); return s.WaitOpen(1)[0].Draft != "" })
	return inbox
}

// switchTo insists, because an inbox that is still being raised takes the focus back.
func (s *seat) switchTo(window harness.Window) {
	harness.Eventually(s.T, "the focus on "+window.Title(), func() bool {
		s.desktop.Xdotool("windowactivate", window.ID)
		return window.Active()
	})
}

func TestFromThePopupToTheInbox(t *testing.T) {
	s := sit(t)
	s.installBrowser()
	shim := s.Shim("Cursor")
	call := shim.Ask("Deploy?")
	popup := s.nextDialog("--extra-button=Open inbox").read()
	popup.click(rightmostButton)

	inbox := s.inboxInFront()
	s.desktop.Xdotool("key", "--delay", 40, "ctrl+a", "o", "k")

	other := shim.Ask("While the inbox has the focus")
	s.desktop.WaitWindow("(2)")
	s.desktop.Xdotool("key", "ctrl+Return")
	s.gets(call, "answered", "ok")
	s.Run("answer", s.WaitOpen(1)[0].ID, "--finish")
	s.gets(other, "finished", "")

	s.desktop.Launch("zenity", "--info", "--title=editor")
	editor := s.desktop.WaitWindow("editor")
	harness.Eventually(t, "the editor's focus", editor.Active)
	shim.Ask(strings.Repeat("Too long for a pop-up.\n\n", 40))
	harness.Eventually(t, "the inbox to come back", inbox.Active)
	if windows := s.desktop.Windows("traybridge"); len(windows) != 1 {
		t.Errorf("%d windows, want the one inbox", len(windows))
	}
	for _, page := range []string{"History", "Settings"} {
		s.switchTo(editor)
		s.tray().Click(page)
		harness.Eventually(t, "the tray to raise the inbox", inbox.Active)
	}
}

func TestABusyBrowserThatHasLostTheFocusHidesNothing(t *testing.T) {
	s := sit(t)
	s.installBrowser()
	s.desktop.Launch("zenity", "--info", "--title=editor")
	editor := s.desktop.WaitWindow("editor")
	shim := s.Shim("Cursor")
	long := strings.Repeat("Too long for a pop-up.\n\n", 40)
	shim.Ask(long)
	inbox := s.inboxInFront()

	// Stopped, the browser cannot tell the daemon that the human has left.
	browser := inbox.PID()
	if browser == 0 {
		t.Fatal("the inbox names no process")
	}
	harness.Must(t, syscall.Kill(browser, syscall.SIGSTOP))
	t.Cleanup(func() { _ = syscall.Kill(browser, syscall.SIGCONT) })

	s.switchTo(editor)
	s.tray().Click("History")
	harness.Eventually(t, "the tray to raise the inbox", inbox.Active)

	s.switchTo(editor)
	shim.Ask(long + "Another.")
	harness.Eventually(t, "a long question to raise the inbox", inbox.Active)

	s.switchTo(editor)
	shim.Ask("Deploy?")
	s.nextDialog("Deploy?")
}
