//go:build linux

package desktop

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
)

func TestMain(m *testing.M) {
	// These tests mostly wait out the pop-up's one-second rules, each on its own desktop.
	_ = flag.Set("test.parallel", "6")
	os.Exit(m.Run())
}

// seat is a human at a desktop that has zenity and no browser.
type seat struct {
	*harness.App
	desktop *harness.Desktop
	// known has the dialogs that nextDialog has returned.
	known []int
}

func sit(t *testing.T) *seat {
	t.Parallel()
	return newSeat(t)
}

func newSeat(t testing.TB) *seat {
	harness.Need(t, "zenity")
	harness.Program(t, "traybridge")
	desktop := harness.NewDesktop(t)
	return &seat{App: newApp(t, desktop.Env...), desktop: desktop}
}

func newApp(t testing.TB, environment ...string) *harness.App {
	app := harness.New(t, append(environment, "PATH="+onlyPrograms(t, "zenity"))...)
	t.Cleanup(func() {
		app.Try("stop")
		excuseTrayLibrary(app)
	})
	return app
}

// excuseTrayLibrary drops a race log that holds only the library's own race: SetIcon
// overwrites the picture that it may be sending to a panel. The panel is then told to read it again.
func excuseTrayLibrary(app *harness.App) {
	other := func(race string) bool {
		return !strings.Contains(race, "fyne.io/systray.SetIcon()") || !strings.Contains(race, "dbus/v5.(*Conn).handleCall()")
	}
	logs, _ := filepath.Glob(filepath.Join(app.Home, "race.*"))
	for _, path := range logs {
		log, _ := os.ReadFile(path)
		races := strings.Split(string(log), "WARNING: DATA RACE")[1:]
		if !slices.ContainsFunc(races, other) {
			_ = os.Remove(path)
		}
	}
}

// onlyPrograms returns a folder for PATH that has nothing else in it.
func onlyPrograms(t testing.TB, programs ...string) string {
	dir := t.TempDir()
	for _, program := range programs {
		path, err := exec.LookPath(program)
		harness.Must(t, err)
		harness.Must(t, os.Symlink(path, filepath.Join(dir, program)))
	}
	return dir
}

func (s *seat) tray() harness.Tray { return s.desktop.Tray(s.PID()) }

type dialog struct {
	harness.Window
	seat *seat
	seen time.Time
}

const titleMark = "— traybridge"

// nextDialog waits for a pop-up that has not been seen yet, and checks that it says each of parts.
func (s *seat) nextDialog(parts ...string) dialog {
	s.T.Helper()
	d := dialog{seat: s}
	harness.Eventually(s.T, "a new pop-up", func() bool {
		for _, d.Window = range s.desktop.Windows(titleMark) {
			if pid := d.PID(); pid != 0 && !slices.Contains(s.known, pid) {
				return d.Active()
			}
		}
		return false
	})
	s.known, d.seen = append(s.known, d.PID()), time.Now()
	for _, part := range parts {
		if shown := d.Arguments(); !strings.Contains(shown, part) {
			s.T.Fatalf("the pop-up lacks %q:\n%s", part, shown)
		}
	}
	return d
}

func (s *seat) dialogsOnScreen(want int) {
	s.T.Helper()
	if count := len(s.desktop.Windows(titleMark)); count != want {
		s.T.Fatalf("%d pop-ups on screen, want %d", count, want)
	}
}

// read lets the second pass in which keys count as stray.
func (d dialog) read() dialog {
	harness.Eventually(d.seat.T, "time to read", func() bool { return time.Since(d.seen) > 1300*time.Millisecond && d.Painted() })
	return d
}

func (d dialog) write(text string) dialog {
	d.seat.desktop.Xdotool("type", "--delay", 20, "--", text)
	return d
}

func (d dialog) press(keys ...any) dialog {
	d.seat.desktop.Xdotool(append([]any{"key", "--delay", 40}, keys...)...)
	return d
}

// Buttons are counted from the right, without Open inbox.
const (
	sendButton = iota
	laterButton

	rightmostButton = 0
)

func (d dialog) pointAt(button int) {
	const buttonWidth = 90
	corner := d.Bounds().Max
	d.seat.desktop.Xdotool("mousemove", corner.X-50-button*buttonWidth, corner.Y-25)
}

func (d dialog) click(button int) {
	d.pointAt(button)
	d.seat.desktop.Xdotool("click", 1)
	d.WaitClosed()
}

func (s *seat) gets(call *harness.Call, status, feedback string) harness.Result {
	s.T.Helper()
	result := call.Result()
	if result.Status != status || result.Feedback != feedback || result.IsError {
		s.T.Fatalf("the agent got %s, want %s %q", result.Text, status, feedback)
	}
	return result
}
