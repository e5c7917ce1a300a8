package desktop

import (
	"cmp"
	"context"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"traybridge/internal/desktop/environ"
)

const (
	busVariable = "DBUS_SESSION_BUS_ADDRESS"
	// patience bounds every look at a display or a bus, which may hang.
	patience = time.Second
)

func present() bool { return displayAnswers(os.Getenv) }

func displayAnswers(getenv func(string) string) bool {
	return waylandAnswers(getenv) || x11Answers(getenv("DISPLAY"))
}

func waylandAnswers(getenv func(string) string) bool {
	socket := getenv("WAYLAND_DISPLAY")
	if socket != "" && !filepath.IsAbs(socket) {
		socket = filepath.Join(getenv("XDG_RUNTIME_DIR"), socket)
	}
	return socket != "" && answers("unix", socket)
}

func x11Answers(display string) bool {
	host, screen, _ := strings.CutLast(display, ":")
	digits, _, _ := strings.Cut(screen, ".")
	number, err := strconv.Atoi(digits)
	if err != nil {
		return false
	}
	if host != "" && host != "unix" {
		const firstPort = 6000
		return answers("tcp", net.JoinHostPort(host, strconv.Itoa(firstPort+number)))
	}
	socket := "/tmp/.X11-unix/X" + digits
	return answers("unix", socket) || answers("unix", "@"+socket)
}

func answers(network, address string) bool {
	conn, err := net.DialTimeout(network, address, patience)
	return err == nil && conn.Close() == nil
}

func busAnswers(address string) bool {
	if !strings.HasPrefix(address, "unix:") {
		return false
	}
	conn, err := dbus.Dial(address)
	return err == nil && conn.Close() == nil
}

var adopting sync.Mutex

func adopt(offered map[string]string) (took bool) {
	adopting.Lock()
	defer adopting.Unlock()
	own := environ.Desktop()
	news := map[string]string{}
	for name, value := range offered {
		if environ.IsDesktop(name) && value != "" && value != own[name] {
			news[name] = value
		}
	}
	if len(news) == 0 {
		return false
	}

	take := func(name string) bool { return name == busVariable }
	switch {
	case !displayAnswers(func(name string) string { return offered[name] }):
		if present() {
			return false
		}
	case !present():
		for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"} {
			if offered[name] == "" {
				_ = os.Unsetenv(name)
			}
		}
		take = func(string) bool { return true }
	case sameDisplay(own, offered):
		// The client that started this process passed on only some of the session.
		take = func(name string) bool { return own[name] == "" || name == busVariable }
	default:
		return false // an ssh -X session must not take the pop-ups away
	}
	if address := news[busVariable]; address != "" && (!busAnswers(address) || (present() && busAnswers(own[busVariable]))) {
		delete(news, busVariable)
	}
	for name, value := range news {
		if take(name) && os.Setenv(name, value) == nil {
			took = true
		}
	}
	return took
}

func sameDisplay(a, b map[string]string) bool {
	same := func(name string) bool { return a[name] != "" && a[name] == b[name] }
	return same("DISPLAY") || same("WAYLAND_DISPLAY")
}

// ConnectBus opens a private connection to the session bus, and never starts a bus.
// The shared connection belongs to the tray, which other signals on it would break.
func ConnectBus() (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	giveUp := time.AfterFunc(5*patience, func() { _ = conn.Close() })
	defer giveUp.Stop()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// onWayland matters because XWayland sees only the input and windows of X programs.
func onWayland() bool { return waylandAnswers(os.Getenv) }

func idle() (time.Duration, bool) {
	if onWayland() {
		return mutterIdle()
	}
	return x11Idle()
}

// mutterIdle asks GNOME, the one Wayland desktop that tells the idle time on request.
func mutterIdle() (time.Duration, bool) {
	conn, err := ConnectBus()
	if err != nil {
		return 0, false
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var milliseconds uint64
	err = conn.Object("org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core").
		CallWithContext(ctx, "org.gnome.Mutter.IdleMonitor.GetIdletime", dbus.FlagNoAutoStart).Store(&milliseconds)
	return time.Duration(milliseconds) * time.Millisecond, err == nil
}

// locale follows gettext: LANGUAGE counts unless the locale is plain C.
func locale() string {
	name := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if name == "C" || name == "POSIX" {
		return name
	}
	preferred, _, _ := strings.Cut(os.Getenv("LANGUAGE"), ":")
	return cmp.Or(preferred, name)
}
