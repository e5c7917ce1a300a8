package core

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	h "traybridge/e2e/harness"
)

// terminal is a command on a real pseudo-terminal.
type terminal struct {
	t      *testing.T
	keys   *os.File
	exited chan int
	mu     sync.Mutex
	screen strings.Builder
}

func onTerminal(t *testing.T, command *exec.Cmd) *terminal {
	keys, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 120})
	h.Must(t, err)
	term := &terminal{t: t, keys: keys, exited: make(chan int, 1)}
	t.Cleanup(func() { _ = command.Process.Kill() })
	go func() {
		defer keys.Close()
		_, _ = io.Copy(term, keys)
		_ = command.Wait()
		term.exited <- command.ProcessState.ExitCode()
	}()
	return term.shows("\x1b[?2004h> ")
}

func (term *terminal) Write(data []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.Write(data)
}

func (term *terminal) shows(text string) *terminal {
	term.t.Helper()
	h.Eventually(term.t, "the terminal to show "+text, func() bool {
		term.mu.Lock()
		defer term.mu.Unlock()
		return strings.Contains(term.screen.String(), text)
	})
	return term
}

func (term *terminal) types(keys string) *terminal {
	_, err := term.keys.WriteString(keys)
	h.Must(term.t, err)
	return term
}

func (term *terminal) exits(want int) {
	term.t.Helper()
	if code := h.Receive(term.t, "the command to exit", term.exited); code != want {
		term.t.Fatalf("exit %d:\n%s", code, term.screen.String())
	}
}

func TestBareAnswerPromptsForTheOldest(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("any")
	for keys, want := range map[string]string{
		"\r \x7f\r2, 1: but soon\r":               "Yes; No\n\nbut soon",
		"8080\r":                                  "8080",
		"\x1b[200~one\r\rtwo\rthree\x1b[201~\r":   "one\n\ntwo\nthree",
		"see \x1b[200~one\rtwo\r\x1b[201~three\r": "see one\ntwo\nthree",
		"\x1b[200~a\tb\r\n\x1b[201~\r":            "a\tb\n",
		strings.Repeat("长", 5000) + "\r":          strings.Repeat("长", 5000),
	} {
		call := shim.Ask("Go **on**?\x1b]0;title\a", "Yes", "No")
		app.WaitOpen(1)
		onTerminal(t, app.Command("traybridge", "answer")).shows("Go on?").shows("2) No").types(keys).exits(0)
		expect(t, call.Result(), "answered", want)
	}

	call := shim.Ask("Once more?")
	app.WaitOpen(1)
	onTerminal(t, app.Command("traybridge", "answer")).types("half a thou").shows("thou").types("\x03").exits(1)
	onTerminal(t, app.Command("traybridge", "answer")).shows("Unsent draft: half a thou").types("/dismiss\r").exits(0)
	expect(t, call.Result(), "dismissed", "")
}

func TestAskAndDemoPromptWhenNothingElseCan(t *testing.T) {
	t.Parallel()
	app := h.New(t)
	onTerminal(t, app.Command("traybridge", "demo")).shows("--no-cache").types("keep it\r").shows(`"interactive_feedback": "keep it"`).exits(0)

	asking := onTerminal(t, app.Command("traybridge", "ask", "Port?")).types("80").shows("> 80")
	app.Run("answer", app.WaitOpen(1)[0].ID, "443")
	asking.shows("\n443").exits(0)
	if ended := app.History()[0]; ended.Reply != "443" || ended.Draft != "80" {
		t.Errorf("the history has %+v", ended)
	}
}
