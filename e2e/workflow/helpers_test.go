// Package workflow tests settings, auto-replies, commands and quick replies through the built programs.
package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

const (
	oneShotFile = "auto_reply_oneshot.txt"
	loopFile    = "auto_reply_loop.txt"
)

func write(t testing.TB, path, text string) string {
	t.Helper()
	harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	harness.Must(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func besideConfig(app *harness.App, name string) string { return filepath.Join(app.Dirs.Config, name) }

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in %.2000q", part, text)
		}
	}
}

func waitForText(t testing.TB, path, part string) {
	t.Helper()
	harness.Eventually(t, part+" in "+path, func() bool { return strings.Contains(read(path), part) })
}

// answer replies to the one open question from a terminal.
func answer(app *harness.App, call *harness.Call, text string) harness.Result {
	app.T.Helper()
	app.Run("answer", app.WaitOpen(1)[0].ID, text)
	return call.Result()
}

func kill(t testing.TB, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	harness.Must(t, err)
	harness.Must(t, process.Kill())
}
