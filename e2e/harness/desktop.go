package harness

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Desktop is a throw-away X session, 1366×768, with a window manager and a bus.
// It ends with the test. Make it before the App that uses it: New(t, desktop.Env...).
type Desktop struct {
	T testing.TB
	// Env puts a program on this desktop.
	Env []string
	X   *xgb.Conn
	Bus *dbus.Conn

	dir        string
	busAddress string
	root       xproto.Window
}

// busConfig starts no services, so that nothing but what a test starts is on the bus.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`

func init() { xgb.Logger.SetOutput(io.Discard) }

// NewDesktop returns once the window manager runs.
func NewDesktop(t testing.TB) *Desktop {
	t.Helper()
	Need(t, "Xvfb", "openbox", "dbus-daemon", "xdotool")
	dir, err := os.MkdirTemp("", "desk")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	d := &Desktop{T: t, dir: dir}

	display := ":" + d.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset")
	d.busAddress = d.firstLine("dbus-daemon", "--nofork", "--print-address", "--config-file", d.write("bus.conf", fmt.Sprintf(busConfig, dir)))
	d.Env = []string{
		"DISPLAY=" + display, "DBUS_SESSION_BUS_ADDRESS=" + d.busAddress, "XDG_RUNTIME_DIR=" + dir,
		"NO_AT_BRIDGE=1", "GTK_A11Y=none", "GIO_USE_VFS=local",
	}
	d.X, err = xgb.NewConnDisplay(display)
	Must(t, err)
	t.Cleanup(d.X.Close)
	d.root = xproto.Setup(d.X).DefaultScreen(d.X).Root
	d.Bus = d.connectBus()

	ready := filepath.Join(dir, "ready")
	d.Launch("openbox", "--startup", "touch "+ready)
	Eventually(t, "the window manager", func() bool { _, err := os.Stat(ready); return err == nil })
	return d
}

func (d *Desktop) write(name, content string) string {
	path := filepath.Join(d.dir, name)
	Must(d.T, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (d *Desktop) connectBus() *dbus.Conn {
	conn, err := dbus.Connect(d.busAddress)
	Must(d.T, err)
	d.T.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Command prepares a program to run on this desktop.
func (d *Desktop) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = append([]string{"HOME=" + d.dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}, d.Env...)
	return command
}

// Launch starts a program, which ends with the test, and returns it with its output.
func (d *Desktop) Launch(program string, args ...string) (*os.Process, *bufio.Reader) {
	d.T.Helper()
	command := d.Command(program, args...)
	output, err := command.StdoutPipe()
	Must(d.T, err)
	Must(d.T, command.Start())
	d.T.Cleanup(func() {
		// Given the chance, Xvfb removes its socket.
		defer time.AfterFunc(2*time.Second, func() { _ = command.Process.Kill() }).Stop()
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
	})
	return command.Process, bufio.NewReader(output)
}

func (d *Desktop) firstLine(program string, args ...string) string {
	_, output := d.Launch(program, args...)
	line, err := output.ReadString('\n')
	if err != nil {
		d.T.Fatalf("%s did not start: %v", program, err)
	}
	return strings.TrimSpace(line)
}

// Xdotool types, presses and clicks as a human does.
func (d *Desktop) Xdotool(args ...any) {
	d.T.Helper()
	var words []string
	for _, arg := range args {
		words = append(words, fmt.Sprint(arg))
	}
	if output, err := d.Command("xdotool", words...).CombinedOutput(); err != nil {
		d.T.Fatalf("xdotool %q: %v\n%s", words, err, output)
	}
}

// HasName reports whether a name is taken on the bus.
func (d *Desktop) HasName(name string) (taken bool) {
	Must(d.T, d.Bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&taken))
	return taken
}
