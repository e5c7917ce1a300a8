package autostart

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// memoryRegistry stands in for HKEY_CURRENT_USER.
type memoryRegistry map[string]string

func (m memoryRegistry) text(path, name string) (string, bool) {
	value, found := m[path+name]
	return value, found
}
func (m memoryRegistry) binary(path, name string) []byte { return []byte(m[path+name]) }
func (m memoryRegistry) setText(path, name, value string) error {
	m[path+name] = value
	return nil
}
func (m memoryRegistry) delete(path, name string) error {
	delete(m, path+name)
	return nil
}

func noVariables(string) string { return "" }

func set(t *testing.T, l Login, on bool, want State) {
	t.Helper()
	if err := l.Set(on); err != nil {
		t.Fatal(err)
	}
	wantState(t, l, want)
}

func wantState(t *testing.T, l Login, want State) {
	t.Helper()
	if got := l.State(); got != want {
		t.Fatalf("state is %d, want %d", got, want)
	}
}

func TestOnAndOffOnEverySystem(t *testing.T) {
	home := t.TempDir()
	for place, e := range map[string]entry{
		filepath.Join(home, ".config/autostart/traybridge.desktop"):      entryFor("linux", home, noVariables),
		filepath.Join(home, "xdg/autostart/traybridge.desktop"):          entryFor("linux", home, func(string) string { return filepath.Join(home, "xdg") }),
		filepath.Join(home, "Library/LaunchAgents/app.traybridge.plist"): entryFor("darwin", home, noVariables),
		`HKCU\Software\Microsoft\Windows\CurrentVersion\Run\traybridge`:  runKey{memoryRegistry{}},
	} {
		login := Login{e, []string{"/R&D <100%>/sam's/traybridge", "--home", "/a b"}}
		if login.Place() != place {
			t.Errorf("the entry is %s, want %s", login.Place(), place)
		}
		wantState(t, login, Absent)
		set(t, login, true, On)
		wantState(t, Login{e, login.command[:1]}, Foreign)
		set(t, login, false, Absent)
		set(t, login, false, Absent)
	}
}

func TestRunKey(t *testing.T) {
	registry := memoryRegistry{}
	login := Login{runKey{registry}, []string{`C:\Program Files\traybridge.exe`, "--home", `D:\`}}
	set(t, login, true, On)
	if got, want := registry[runPath+valueName], `"C:\Program Files\traybridge.exe" --home "D:\\"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	registry[approvedPath+valueName] = "\x03\x00\x00\x00" // Task Manager's "Disable"
	wantState(t, login, Disabled)
	set(t, login, true, On)
}

func TestEditsToTheDesktopEntry(t *testing.T) {
	login := Login{entryFor("linux", t.TempDir(), noVariables), []string{"/usr/bin/traybridge"}}
	set(t, login, true, On)
	original, _ := os.ReadFile(login.Place())
	add := func(line string) {
		if err := os.WriteFile(login.Place(), []byte(string(original)+line), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	add("X-GNOME-Autostart-Delay=5\n")
	set(t, login, true, On)
	if now, _ := os.ReadFile(login.Place()); !strings.Contains(string(now), "Delay=5") {
		t.Error("the user's delay is gone")
	}
	add("Hidden=true\n")
	wantState(t, login, Disabled)
	set(t, login, true, On)
	if backup, _ := os.ReadFile(login.Place() + BackupSuffix); !strings.Contains(string(backup), "Hidden=true") {
		t.Error("the replaced entry has no backup")
	}
}

func TestAnotherPathAndMoreFlagsStillCount(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	e := runKey{memoryRegistry{}}
	roundabout := filepath.Dir(program) + "/./" + filepath.Base(program)
	set(t, Login{e, []string{roundabout, "--headless"}}, true, On)
	wantState(t, Login{e, []string{program}}, On)
	wantState(t, Login{e, []string{"/another/traybridge"}}, Foreign)
}

// GLib is what reads the entry in GNOME, Xfce, Cinnamon and MATE.
func TestGLibStartsAwkwardPaths(t *testing.T) {
	if _, err := exec.LookPath("gio"); runtime.GOOS != "linux" || (err != nil && os.Getenv("CI") == "") {
		t.Skip("needs Linux and gio")
	}
	for _, name := range []string{"plain", `sam's "app" $HOME \ ` + "`id`", "100% %f a=b", "中文\ttab"} {
		home := filepath.Join(t.TempDir(), name)
		program := filepath.Join(home, "traybridge")
		login := Login{entryFor("linux", home, noVariables), []string{program, "--home", home}}
		set(t, login, true, On)
		if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|' \"$0\" \"$@\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		launch := exec.Command("gio", "launch", login.Place())
		launch.Env = []string{"HOME=" + home}
		got, err := launch.Output()
		if want := program + "|--home|" + home + "|"; err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
