// Package inbox tests the answer window in real Chromium.
package inbox

import (
	"testing"

	"traybridge/e2e/harness"
)

const replyBox = `textarea[aria-label="Reply"]`

func TestMain(m *testing.M) {
	defer harness.CloseBrowser()
	m.Run()
}

// scene is an open inbox and an agent.
type scene struct {
	*harness.Page
	app  *harness.App
	shim *harness.Shim
}

func open(t testing.TB, environment ...string) scene {
	t.Helper()
	app := harness.New(t, environment...)
	return scene{app.OpenInbox(), app, app.Shim("cursor-vscode", "--max-wait", "5m")}
}

// ask puts a question and waits until it is on screen, with the focus in its reply box.
func (s scene) ask(summary string, options ...string) *harness.Call {
	s.T.Helper()
	call := s.shim.Ask(summary, options...)
	showing(s.Page, summary)
	return call
}

func showing(page *harness.Page, text string) {
	page.T.Helper()
	page.WaitFor(".column > .markdown", text)
	page.Until(`document.activeElement.matches('.reply-box')`)
}

func waitForText(page *harness.Page, text string) {
	page.T.Helper()
	page.Until(`document.querySelector('.reader:not([inert]) .reply-box')?.value === %s`, text)
}

// waitSaved waits until the daemon holds a draft, as the agent would read it.
func (s scene) waitSaved(draft string) {
	s.T.Helper()
	harness.Eventually(s.T, "the draft "+draft, func() bool {
		for _, listing := range s.app.List() {
			if listing.Draft == draft {
				return true
			}
		}
		return false
	})
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func expectAnswer(t testing.TB, call *harness.Call, feedback string) {
	t.Helper()
	result := call.Result()
	expect(t, "result", result.Status+": "+result.Feedback, "answered: "+feedback)
}
