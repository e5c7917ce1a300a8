//go:build linux

package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

// newUser has no client on PATH, whatever this machine has.
func newUser(t testing.TB, environment ...string) *harness.App {
	return harness.New(t, append([]string{"PATH=" + t.TempDir()}, environment...)...)
}

func write(app *harness.App, name, text string) {
	app.T.Helper()
	path := filepath.Join(app.Home, name)
	harness.Must(app.T, os.MkdirAll(filepath.Dir(path), 0o700))
	harness.Must(app.T, os.WriteFile(path, []byte(text), 0o700))
}

// read returns "" for a missing file.
func read(app *harness.App, name string) string {
	data, _ := os.ReadFile(filepath.Join(app.Home, name))
	return string(data)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

const (
	cursorFile = ".cursor/mcp.json"
	loginFile  = ".config/autostart/traybridge.desktop"
)

func TestTheWrittenEntryCarriesAQuestion(t *testing.T) {
	t.Parallel()
	app := newUser(t).Configure("popup: never\n")
	write(app, cursorFile, "{}")
	contains(t, app.Run("install"), "Cursor", "updated", "mcp.json.traybridge.bak", "Restart Cursor.", "traybridge demo")

	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	harness.Must(t, json.Unmarshal([]byte(read(app, cursorFile)), &settings))
	entry := settings.MCPServers["traybridge"]
	shim := exec.Command(entry.Command, entry.Args...)
	shim.Dir, shim.Env = "/", []string{"HOME=" + app.Home}
	for name, value := range entry.Env {
		shim.Env = append(shim.Env, name+"="+value)
	}
	call := app.Attach(shim).Initialize("cursor-vscode").Ask("Ship it?")
	app.Run("answer", app.WaitOpen(1)[0].ID, "Yes")
	if got := call.Result().Feedback; got != "Yes" {
		t.Errorf("the agent got %q", got)
	}
}

func TestTheLoginEntryStartsThisDaemon(t *testing.T) {
	t.Parallel()
	harness.Need(t, "gio")
	app := newUser(t)
	contains(t, app.Run("install"), "No MCP client was found", loginFile)
	login := exec.Command("gio", "launch", filepath.Join(app.Home, loginFile))
	login.Env = []string{"HOME=" + app.Home}
	harness.Must(t, login.Run())
	harness.Eventually(t, "the daemon", func() bool { return app.Try("status").Code == 0 })
}

func TestDryRunFlagsAndUninstall(t *testing.T) {
	t.Parallel()
	app := newUser(t)
	want := func(registered, atLogin bool) {
		t.Helper()
		if (read(app, cursorFile) != "") != registered || (read(app, loginFile) != "") != atLogin {
			t.Fatalf("the entry is %q, the login start %q", read(app, cursorFile), read(app, loginFile))
		}
	}
	contains(t, app.Run("install", "cursor", "--dry-run"), "would create", "--max-wait", "nothing was changed")
	want(false, false)
	app.Run("install", "Cursor", "--no-autostart")
	want(true, false)
	contains(t, app.Run("install"), "already set up")
	want(true, true)
	contains(t, app.Run("uninstall", "--dry-run"), "would delete")
	want(true, true)
	app.Run("uninstall", "cursor")
	want(false, true)
	app.Run("uninstall")
	want(false, false)
	contains(t, app.Run("uninstall"), "nothing to take out")

	refused := app.Try("install", "cursor", "emacs")
	contains(t, refused.Stderr, "“emacs”", "claude-code, claude-desktop")
	want(false, false)
}

func TestOneBrokenFileDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	app := newUser(t)
	write(app, ".codex/config.toml", "model = 'a'\nmodel\n")
	write(app, cursorFile, "{}")
	output := app.Try("install")
	contains(t, output.Stdout, "config.toml: line 2", "not touched")
	contains(t, read(app, cursorFile), "mcp-shim")
	if output.Code != 1 {
		t.Errorf("exit status %d", output.Code)
	}
}
