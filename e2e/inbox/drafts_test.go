package inbox

import (
	"testing"

	"traybridge/e2e/harness"
)

func TestDraftComesBack(t *testing.T) {
	t.Parallel()
	s := open(t)
	call := s.ask("Which?", "One", "Two")
	back := func(page *harness.Page, text string) {
		t.Helper()
		waitForText(page, text)
		page.WaitFor(".option:has(:checked)", "Two")
	}
	s.Press("Alt+2")
	s.Type("first")
	s.Reload()
	back(s.Page, "first")

	s.Type(", second")
	s.waitSaved("Two\n\nfirst, second")
	s.Close()
	s.Page = s.app.OpenInbox()
	back(s.Page, "first, second")

	// The shim starts the next daemon; the window needs no new link.
	s.app.Kill()
	s.Type(", third")
	s.waitSaved("Two\n\nfirst, second, third")
	s.Reload()
	back(s.Page, "first, second, third")
	s.Press("Ctrl+Enter")
	expectAnswer(t, call, "Two\n\nfirst, second, third")
}

func TestWordsTypedOfflineOutliveTheirWindow(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.ask("Which?")
	far, through := s.throughTunnel()
	showing(far, "Which?")
	through.setDown(true)
	far.WaitFor(".banner", "Connection lost")
	far.Type("typed in the dark")
	far.Press("Ctrl+Enter")
	far.WaitFor(".toast", "Connection lost")

	address, spare := origin(far), far.NewWindow("about:blank")
	far.Close()
	through.setDown(false)
	waitForText(spare.NewWindow(address), "typed in the dark")
	waitForText(s.Page, "typed in the dark")
}

func TestTwoWindowsKeepBothTheirWords(t *testing.T) {
	t.Parallel()
	s := open(t)
	call := s.ask("Which?")
	far, through := s.throughTunnel()
	s.Type("shared")
	waitForText(far, "shared")

	through.setDown(true)
	far.WaitFor(".banner", "Connection lost")
	far.Type(" far")
	s.Type(" near")
	s.waitSaved("shared near")
	through.setDown(false)
	far.WaitGone(".banner")
	waitForText(far, "shared far near")
	waitForText(s.Page, "shared far near")

	through.setDown(true)
	far.WaitFor(".banner", "Connection lost")
	far.Fill(replyBox, "no, wait")
	s.Press("Ctrl+Enter")
	expectAnswer(t, call, "shared far near")
	through.setDown(false)
	far.WaitFor(".outcome", "did not reach the agent")
	waitForText(far, "no, wait")
	s.WaitFor(".bubble.kept", "no, wait")
}

func TestMoreWindowsThanABrowserHasConnections(t *testing.T) {
	t.Parallel()
	s := open(t)
	windows := []*harness.Page{s.Page}
	for range 6 {
		windows = append(windows, s.NewWindow(origin(s.Page)))
	}
	call := s.shim.Ask("Everyone there?")
	for _, window := range windows {
		window.WaitFor(".column > .markdown", "Everyone there?")
	}
	windows[6].Fill(replyBox, "yes")
	windows[6].Press("Ctrl+Enter")
	expectAnswer(t, call, "yes")
	for _, window := range windows {
		window.WaitFor(".outcome", "Handed to Cursor")
	}
}

func TestWindowWaitsForTheNextDaemon(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.app.Run("stop")
	s.WaitFor(".banner", "Connection lost")
	call := s.ask("Back again?")
	s.WaitGone(".banner")
	s.Type("yes")
	s.Press("Ctrl+Enter")
	expectAnswer(t, call, "yes")
}
