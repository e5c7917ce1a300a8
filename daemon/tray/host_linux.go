package tray

import (
	"image"
	"strings"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"traybridge/internal/desktop"
	"traybridge/packaging/icons"
)

// WithMainThread runs work. The Linux tray speaks D-Bus, from any thread.
func WithMainThread(work func()) { work() }

// bus is the library's connection, once it has one.
var bus *dbus.Conn

// attach joins the session bus, again if that has been replaced. The icon appears
// whenever a panel is there to show it.
func attach(build func()) bool {
	if bus != nil && bus.Connected() {
		return true
	}
	// Left to itself, the library would start a bus that nobody else is on.
	probe, err := desktop.ConnectBus()
	if err != nil {
		return false
	}
	_ = probe.Close()
	shared, err := dbus.SessionBus()
	if err != nil {
		return false
	}
	if bus == nil {
		systray.SetTitle("traybridge")
		build()
	}
	bus = shared
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	return true
}

func detach() {
	if bus != nil {
		_ = bus.Close()
	}
}

func escapeLabel(label string) string { return strings.ReplaceAll(label, "_", "__") }

func setIcon(picture image.Image) { systray.SetIcon(icons.Encode(picture)) }
