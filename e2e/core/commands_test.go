package core

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	h "traybridge/e2e/harness"
)

// TestCommands plays the transcripts in testdata. `open N` waits for N open questions and sets $ID to the oldest.
func TestCommands(t *testing.T) {
	t.Parallel()
	type appKey struct{}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			app := h.New(t)
			env.Values[appKey{}] = app
			env.Vars = append(env.Vars, app.Env...)
			env.Setenv("PATH", filepath.Dir(h.Program(t, "traybridge")))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"open": func(script *testscript.TestScript, _ bool, args []string) {
				script.Setenv("ID", script.Value(appKey{}).(*h.App).WaitOpen(int(args[0][0] - '0'))[0].ID)
			},
		},
	})
}

func TestAskTellsSilenceFromAReply(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	if expired := app.Try("ask", "Anyone?", "0.05"); expired != (h.Output{Stdout: "\n", Code: 3}) {
		t.Errorf("after the time: %+v", expired)
	}
	for flag, code := range map[string]int{"--dismiss": 3, "--finish": 0} {
		asking := app.Start("", "ask", "Anyone?")
		app.Run("answer", app.WaitOpen(1)[0].ID, flag)
		if got := h.Receive(t, "ask to end", asking); got != (h.Output{Stdout: "\n", Code: code}) {
			t.Errorf("after %s: %+v", flag, got)
		}
	}
}

func TestStandardInputAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	for _, input := range []string{"é\n\nb\n", "\ufeffé\r\n\r\nb\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00\r\x00\n\x00b\x00"} {
		asking := app.Start(input, "ask", "-")
		open := app.WaitOpen(1)[0]
		h.Receive(t, "the answer", app.Start(input, "answer", open.ID, "-"))
		if got := h.Receive(t, "ask to end", asking).Stdout; open.Summary != "é\n\nb" || got != "é\n\nb\n" {
			t.Errorf("%q was asked as %q and answered as %q", input, open.Summary, got)
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	t.Parallel()
	app := h.New(t)
	var visit func(path ...string)
	visit = func(path ...string) {
		help := app.Run(append(path, "--help")...)
		expectText(t, help, "Examples:\n  ", "traybridge "+strings.Join(path, " "))
		_, children, _ := strings.Cut(help, "Available Commands:\n")
		children, _, _ = strings.Cut(children, "\n\n")
		for line := range strings.Lines(children) {
			if name := strings.Fields(line)[0]; name != "help" && name != "completion" {
				visit(append(path, name)...)
			}
		}
	}
	visit()
}
