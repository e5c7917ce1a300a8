package tray

import (
	"image"
	"image/color"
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

// setIcon rounds every pixel to clear or solid, because the library garbles the
// colour of those between. The panel smooths the edges as it scales the icon down.
func setIcon(picture image.Image) {
	solid := image.NewNRGBA(picture.Bounds())
	for y := range solid.Rect.Dy() {
		for x := range solid.Rect.Dx() {
			if pixel := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA); pixel.A >= 0x80 {
				pixel.A = 0xff
				solid.SetNRGBA(x, y, pixel)
			}
		}
	}
	systray.SetIcon(icons.Encode(solid))
}
