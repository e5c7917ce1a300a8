package harness

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
)

const notificationService = "org.freedesktop.Notifications"

// Notifications is a real dunst, and a record of what it was sent.
type Notifications struct {
	Process *os.Process

	desktop *Desktop
	mu      sync.Mutex
	sent    []string
}

// StartNotifications gives the desktop a server whose notifications stay until they are closed.
func (d *Desktop) StartNotifications() *Notifications {
	d.T.Helper()
	Need(d.T, "dunst")
	n := &Notifications{desktop: d}
	n.Process, _ = d.Launch("dunst", "-config", d.write("dunstrc", "[global]\nmarkup=full\n[urgency_normal]\ntimeout=0\n"))
	Eventually(d.T, "dunst", func() bool { return d.HasName(notificationService) })

	monitor, calls := d.connectBus(), make(chan *dbus.Message, 1024)
	Must(d.T, monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, []string{"member='Notify'"}, uint32(0)).Err)
	monitor.Eavesdrop(calls)
	go func() {
		for call := range calls {
			if len(call.Body) > 4 {
				n.mu.Lock()
				n.sent = append(n.sent, fmt.Sprint(call.Body[3], "\n", call.Body[4]))
				n.mu.Unlock()
			}
		}
	}()
	return n
}

// Sent returns every notification so far, as its title, a line break and its body.
func (n *Notifications) Sent() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.sent)
}

// Wait waits for a notification that has a part.
func (n *Notifications) Wait(part string) {
	n.desktop.T.Helper()
	Eventually(n.desktop.T, "the notification "+part, func() bool { return strings.Contains(strings.Join(n.Sent(), "\x00"), part) })
}

func (n *Notifications) dunst() dbus.BusObject {
	return n.desktop.Bus.Object(notificationService, "/org/freedesktop/Notifications")
}

// WaitOnScreen waits until exactly count notifications are displayed.
func (n *Notifications) WaitOnScreen(count int) {
	n.desktop.T.Helper()
	Eventually(n.desktop.T, fmt.Sprint(count, " notifications on screen"), func() bool {
		var displayed uint32
		Must(n.desktop.T, n.dunst().StoreProperty("org.dunstproject.cmd0.displayedLength", &displayed))
		return int(displayed) == count
	})
}

// Click clicks the topmost notification.
func (n *Notifications) Click() {
	n.desktop.T.Helper()
	Need(n.desktop.T, "dunstctl")
	Must(n.desktop.T, n.desktop.Command("dunstctl", "action").Run())
}
