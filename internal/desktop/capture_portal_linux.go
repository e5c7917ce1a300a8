package desktop

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the decoder
	_ "image/png"  // registers the decoder
	"net/url"
	"os"
	"time"

	"github.com/godbus/dbus/v5"

	"traybridge/internal/i18n"
)

const (
	portalName    = "org.freedesktop.portal.Desktop"
	portalPath    = "/org/freedesktop/portal/desktop"
	portalRequest = "org.freedesktop.portal.Request"
)

var errPortalRefused = errors.New("the desktop refused")

// capturePortal asks xdg-desktop-portal, the only way to see a Wayland screen.
func capturePortal(ctx context.Context, bus *dbus.Conn) (image.Image, error) {
	// Subscribed first, since the response may come before the call returns.
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	err := errors.Join(
		bus.AddMatchSignalContext(ctx, dbus.WithMatchInterface(portalRequest), dbus.WithMatchMember("Response")),
		bus.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, portalName)),
	)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	uri, err := requestScreenshot(ctx, bus, signals, false)
	if errors.Is(err, errPortalRefused) {
		// A desktop that allows no silent screenshot still offers its own dialog.
		uri, err = requestScreenshot(ctx, bus, signals, true)
	}
	if err != nil {
		return nil, err
	}
	return takeScreenshotFile(uri, started)
}

func requestScreenshot(ctx context.Context, bus *dbus.Conn, signals <-chan *dbus.Signal, interactive bool) (uri string, err error) {
	options := map[string]any{"handle_token": "traybridge" + rand.Text(), "interactive": interactive}
	var request dbus.ObjectPath
	err = bus.Object(portalName, portalPath).
		CallWithContext(ctx, "org.freedesktop.portal.Screenshot.Screenshot", 0, "", options).Store(&request)
	if err != nil {
		return "", i18n.NewError("images.no_portal", "cause", err)
	}
	for {
		select {
		case <-ctx.Done():
			bus.Object(portalName, request).Go(portalRequest+".Close", dbus.FlagNoReplyExpected, nil)
			return "", ctx.Err()
		case signal, connected := <-signals:
			if !connected || portalLeft(signal) {
				return "", errors.New("the portal stopped")
			}
			if signal.Path == request && signal.Name == portalRequest+".Response" {
				return readResponse(signal)
			}
		}
	}
}

func portalLeft(signal *dbus.Signal) bool {
	return signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && len(signal.Body) == 3 && signal.Body[2] == ""
}

func readResponse(signal *dbus.Signal) (uri string, err error) {
	const success, cancelled = 0, 1
	var response uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(signal.Body, &response, &results); err != nil {
		return "", err
	}
	switch response {
	case success:
		uri, _ = results["uri"].Value().(string)
		return uri, nil
	case cancelled:
		return "", ErrCaptureCancelled
	}
	return "", errPortalRefused
}

// takeScreenshotFile deletes the portal's file, which would keep what the user is
// about to cover. A file from before the request is not the portal's, and stays.
func takeScreenshotFile(uri string, requested time.Time) (image.Image, error) {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" {
		return nil, fmt.Errorf("the portal named %q, which is not a file", uri)
	}
	file, err := os.Open(address.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const coarsestFileTime = 2 * time.Second
	if info, err := file.Stat(); err == nil && requested.Sub(info.ModTime()) < coarsestFileTime {
		defer os.Remove(address.Path)
	}
	picture, _, err := image.Decode(file)
	return picture, err
}
