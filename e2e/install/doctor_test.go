//go:build linux

package install

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

// examine returns a line of "link level: detail cure" for each finding.
func examine(t *testing.T, doctor *exec.Cmd, wantStatus int) string {
	t.Helper()
	output, _ := doctor.Output()
	var findings []struct{ Link, Level, Detail, Cure string }
	harness.Must(t, json.Unmarshal(output, &findings))
	var lines string
	for _, f := range findings {
		lines += f.Link + " " + f.Level + ": " + f.Detail + " " + f.Cure + "\n"
		if f.Level != "ok" && f.Cure == "" {
			t.Errorf("no cure for %+v", f)
		}
	}
	if status := doctor.ProcessState.ExitCode(); status != wantStatus {
		t.Errorf("exit status %d, want %d\n%s", status, wantStatus, lines)
	}
	return lines
}

func doctor(app *harness.App) *exec.Cmd { return app.Command("traybridge", "doctor", "--json") }

func TestDoctorLeavesNoTrace(t *testing.T) {
	t.Parallel()
	app := newUser(t).Configure("popup: never\n")
	const rule = "0|Go on\n"
	write(app, "traybridge/auto_reply_oneshot.txt", rule)
	app.Run("install", "codex")
	contains(t, examine(t, doctor(app), 0), "shim ok", "round_trip ok", "daemon ok: Was not running", "settings ok", "login ok", "codex ok")

	if len(app.List())+len(app.History()) > 0 || read(app, "traybridge/feedback_log.txt") != "" {
		t.Error("doctor left a question behind")
	}
	if read(app, "traybridge/auto_reply_oneshot.txt") != rule {
		t.Error("doctor used up a rule")
	}
}

func TestDoctorNamesEachBrokenLink(t *testing.T) {
	t.Parallel()
	app := newUser(t).Configure("sound: true\npopup: [\n")
	app.Run("install", "gemini", "--no-autostart")
	write(app, ".gemini/settings.json", strings.Replace(read(app, ".gemini/settings.json"), "3600000", "600", 1))
	write(app, ".kiro/settings/mcp.json", "{}")
	write(app, ".config/relay-mcp/auto_reply_loop.txt", "5|Continue\n")
	write(app, "traybridge/auto_reply_loop.txt", "soon|Continue\n")
	contains(t, examine(t, doctor(app), 1),
		"desktop broken", "settings broken", "rules warning", "login warning", "kiro warning: Not set up",
		"gemini broken: timeout = 600 ends every call after 600ms", "traybridge install gemini", "traybridge import")
	contains(t, app.Try("doctor").Stdout, "Broken: Desktop, Settings, Gemini CLI")
}

func TestDoctorOnADaemonThatCannotStart(t *testing.T) {
	t.Parallel()
	app := newUser(t)
	harness.Must(t, os.Mkdir(app.Dirs.StoreFile(), 0o700))
	contains(t, examine(t, doctor(app), 1), "shim ok", "round_trip broken", "daemon broken", app.Dirs.StoreFile())
}

func TestDoctorOnAMissingOrOlderShim(t *testing.T) {
	app := newUser(t).Configure("popup: never\n")
	program, err := os.ReadFile(harness.Program(t, "traybridge"))
	harness.Must(t, err)
	write(app, "alone/traybridge", string(program))
	alone := func() *exec.Cmd {
		command := doctor(app)
		command.Path = filepath.Join(app.Home, "alone/traybridge")
		return command
	}
	contains(t, examine(t, alone(), 1), "shim broken", "daemon ok")

	write(app, "alone/mcp-shim", "#!/bin/sh\n[ \"$1\" = --version ] && echo mcp-shim 0.0.1\n")
	contains(t, examine(t, alone(), 1), "shim warning", "is version 0.0.1", "round_trip broken")
}

func TestDoctorOnADesktop(t *testing.T) {
	t.Parallel()
	harness.Need(t, "zenity")
	desktop := harness.NewDesktop(t)
	app := newUser(t)
	app.PID() // a daemon without a desktop or zenity, as a client might start it
	app.Env = append(append(app.Env, desktop.Env...), "XDG_CURRENT_DESKTOP=ubuntu:GNOME", "PATH="+os.Getenv("PATH"))
	contains(t, examine(t, doctor(app), 1), "desktop ok", "popup broken", "AppIndicator", "notifications warning")

	app.Run("restart")
	desktop.StartNotifications()
	_, err := desktop.Bus.RequestName("org.kde.StatusNotifierWatcher", 0)
	harness.Must(t, err)
	contains(t, examine(t, doctor(app), 0), "popup ok", "zenity, version", "tray ok", "notifications ok")
}

func TestDoctorOnAListenerWhosePortIsTaken(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	defer taken.Close()
	app := newUser(t).Configure("popup: never\nremote: {listen: '" + taken.Addr().String() + "'}\n")
	contains(t, examine(t, doctor(app), 1), "remote broken: Cannot listen on "+taken.Addr().String())
}

func TestDoctorMissesAPhoneOnlyWhenOneIsSetUp(t *testing.T) {
	t.Parallel()
	app := newUser(t).Configure("popup: never\nremote: {listen: '127.0.0.1:0'}\n")
	if lines := examine(t, doctor(app), 0); strings.Contains(lines, "remote warning") {
		t.Errorf("a listener for an SSH tunnel gave\n%s", lines)
	}
	app.Run("config", "set", "push.ntfy.url", "http://127.0.0.1:1/topic")
	contains(t, examine(t, doctor(app), 0), "remote ok: ntfy", "which a phone cannot reach")
}
