// Package inbox tests the answer window in real Chromium.
package inbox

import (
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"traybridge/e2e/harness"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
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
	client := s.app.Client()
	harness.Eventually(s.T, "the draft "+draft, func() bool {
		var open []*question.Question
		_ = client.Call(s.T.Context(), rpc.MethodList, nil, &open) // the daemon may be restarting
		return slices.ContainsFunc(open, func(q *question.Question) bool { return q.Listing().Draft == draft })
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

func origin(page *harness.Page) string { return page.Eval("location.origin").(string) }

func (s scene) link() string { return strings.TrimSpace(s.app.Run("open", "--print")) }

// clipboard reads what the page copied. All pages share one, so its tests cannot be parallel.
func clipboard(page *harness.Page) string {
	page.T.Helper()
	page.Click(".toast", "Copied")
	return page.Eval("navigator.clipboard.readText()").(string)
}

// tunnel forwards another local port to the inbox, as `ssh -L` does.
type tunnel struct {
	port string

	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func newTunnel(t testing.TB, to string) *tunnel {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	harness.Must(t, err)
	through := &tunnel{}
	_, through.port, _ = net.SplitHostPort(listener.Addr().String())
	t.Cleanup(func() { _ = listener.Close(); through.setDown(true) })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			through.carry(near, strings.TrimPrefix(to, "http://"))
		}
	}()
	return through
}

func (u *tunnel) carry(near net.Conn, to string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.down {
		_ = near.Close()
		return
	}
	far, err := net.Dial("tcp4", to)
	if err != nil {
		_ = near.Close()
		return
	}
	u.conns = append(u.conns, near, far)
	go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
	go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
}

func (u *tunnel) setDown(down bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.down = down
	for _, conn := range u.conns {
		_ = conn.Close()
	}
}

// throughTunnel signs a second browser in, at another host name and port.
func (s scene) throughTunnel() (*harness.Page, *tunnel) {
	s.T.Helper()
	through := newTunnel(s.T, origin(s.Page))
	page := harness.OpenPage(s.T, strings.Replace(s.link(), origin(s.Page), "http://localhost:"+through.port, 1))
	page.WaitFor("[data-connection=online]")
	return page, through
}

// holdClock stops the page's clock, so that "a moment ago" does not depend on the machine's speed.
func holdClock(page *harness.Page) {
	page.Eval(`(window.heldAt = performance.now(), performance.now = () => window.heldAt, null)`)
}

func advanceClock(page *harness.Page, by time.Duration) {
	page.Eval(`window.heldAt += %s`, by.Milliseconds())
}
