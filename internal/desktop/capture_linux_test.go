package desktop

import (
	"context"
	"errors"
	"image/color"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/xproto"

	"traybridge/e2e/harness"
	"traybridge/internal/i18n"
	"traybridge/internal/testimage"
)

var orange = color.RGBA{0xff, 0x80, 0x10, 0xff}

func enterDesktop(t *testing.T) *harness.Desktop {
	desk := harness.NewDesktop(t)
	t.Setenv("WAYLAND_DISPLAY", "")
	for _, variable := range desk.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return desk
}

func TestCaptureOnX11(t *testing.T) {
	desk := enterDesktop(t)
	screen := xproto.Setup(desk.X).DefaultScreen(desk.X)
	window, err := xproto.NewWindowId(desk.X)
	harness.Must(t, err)
	xproto.CreateWindow(desk.X, 0, window, screen.Root, 100, 50, 30, 20, 0, xproto.WindowClassInputOutput, screen.RootVisual,
		xproto.CwBackPixel|xproto.CwOverrideRedirect, []uint32{0xff8010, 1})
	harness.Must(t, xproto.MapWindowChecked(desk.X, window).Check())

	picture, err := Capture(t.Context())
	harness.Must(t, err)
	if size := picture.Bounds().Size(); size.X != 1366 || size.Y != 768 || picture.At(100, 50) != orange || testimage.Count(picture, orange, 0) != 30*20 {
		t.Errorf("%v, with %v at the window's corner", size, picture.At(100, 50))
	}

	t.Setenv("DISPLAY", "")
	if _, err := Capture(t.Context()); !i18n.HasKey(err, "images.no_screen") {
		t.Errorf("without a display: %v", err)
	}
}

func TestPixelLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		layout pixelLayout
		data   string
	}{
		"16 bits, padded": {pixelLayout{2, false, [3]uint32{0xf800, 0x07e0, 0x001f}}, "\x00\xfc\x00\x00"},
		"big-endian":      {pixelLayout{4, true, [3]uint32{0xff0000, 0xff00, 0xff}}, "\x00\xff\x82\x00"},
		"30 bits":         {pixelLayout{4, false, [3]uint32{0x3ff00000, 0xffc00, 0x3ff}}, "\x00\x20\xf8\x3f"},
	} {
		if got := c.layout.decode([]byte(c.data+c.data), 1, 2).At(0, 1); got != (color.RGBA{0xff, 0x82, 0, 0xff}) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

// mockPortal responds before its method returns, which a real one may do too.
type mockPortal struct {
	bus         *dbus.Conn
	file        string
	responses   chan uint32
	interactive chan bool
}

func (p *mockPortal) Screenshot(sender dbus.Sender, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	caller := strings.NewReplacer(":", "", ".", "_").Replace(string(sender))
	request := dbus.ObjectPath(portalPath + "/request/" + caller + "/" + options["handle_token"].Value().(string))
	_ = p.bus.Emit(portalPath+"/request/other/program", portalRequest+".Response", uint32(1), map[string]any{})
	select {
	case response := <-p.responses:
		_ = p.bus.Emit(request, portalRequest+".Response", response, map[string]any{"uri": (&url.URL{Scheme: "file", Path: p.file}).String()})
	default:
	}
	p.interactive <- options["interactive"].Value().(bool)
	return request, nil
}

func TestCaptureThroughThePortal(t *testing.T) {
	desk := enterDesktop(t)
	compositor, err := net.Listen("unix", filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "wayland-9"))
	harness.Must(t, err)
	defer compositor.Close()
	t.Setenv("WAYLAND_DISPLAY", "wayland-9")
	if _, err := Capture(t.Context()); !i18n.HasKey(err, "images.no_portal") {
		t.Errorf("without a portal: %v", err)
	}

	portal := &mockPortal{desk.Bus, filepath.Join(t.TempDir(), "Screenshot from 图.png"), make(chan uint32, 2), make(chan bool, 2)}
	harness.Must(t, desk.Bus.Export(portal, portalPath, "org.freedesktop.portal.Screenshot"))
	_, err = desk.Bus.RequestName(portalName, 0)
	harness.Must(t, err)
	for _, c := range []struct {
		name            string
		responses       []uint32
		fileAge         time.Duration
		wantInteractive []bool
		wantErr         error
	}{
		{"allowed", []uint32{0}, -time.Hour, []bool{false}, nil},
		{"only through its dialog", []uint32{2, 0}, -time.Hour, []bool{false, true}, nil},
		{"an older file", []uint32{0}, time.Hour, []bool{false}, nil},
		{"cancelled", []uint32{1}, time.Hour, []bool{false}, ErrCaptureCancelled},
		{"refused", []uint32{2, 2}, time.Hour, []bool{false, true}, errPortalRefused},
	} {
		harness.Must(t, os.WriteFile(portal.file, testimage.PNG(t, testimage.Flat(8, 8, orange)), 0o600))
		harness.Must(t, os.Chtimes(portal.file, time.Time{}, time.Now().Add(-c.fileAge)))
		for _, response := range c.responses {
			portal.responses <- response
		}
		picture, err := Capture(t.Context())
		var interactive []bool
		for range c.responses {
			interactive = append(interactive, harness.Receive(t, "a request", portal.interactive))
		}
		if !errors.Is(err, c.wantErr) || !slices.Equal(interactive, c.wantInteractive) || err == nil && !testimage.Near(picture.At(4, 4), orange, 0) {
			t.Errorf("%s: %v, interactive %v", c.name, err, interactive)
		}
		if _, err := os.Stat(portal.file); (err == nil) != (c.fileAge > 0) {
			t.Errorf("%s: the file afterwards: %v", c.name, err)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, interrupt := range []func(){cancel, func() { _, _ = desk.Bus.ReleaseName(portalName) }} {
		ended := make(chan error)
		go func() { _, err := Capture(ctx); ended <- err }()
		harness.Receive(t, "a request", portal.interactive)
		interrupt()
		if harness.Receive(t, "the capture to give up", ended) == nil {
			t.Error("an interrupted capture succeeded")
		}
		ctx = t.Context()
	}
}
