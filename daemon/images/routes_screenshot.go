package images

import (
	"context"
	"errors"
	"image"
	"net/http"
	"time"

	"golang.org/x/image/bmp"

	"traybridge/internal/desktop"
	"traybridge/internal/tidy"
	"traybridge/internal/web"
)

const (
	// No desktop says when its animation is over and the windows beneath have repainted.
	timeToVanish = 350 * time.Millisecond
	timeToSwitch = 3 * time.Second
	// timeForDialogs is for a desktop that asks for permission, or for an area.
	timeForDialogs = 3 * time.Minute
)

// Window is the inbox's window, which must not be in the picture.
type Window interface {
	// Hide minimises it where the desktop allows that.
	Hide() (restore func())
	Focused() bool
	Changed() <-chan struct{}
}

// screenshot sends the screen to the page and saves nothing: only what the annotator makes of it is kept.
func (rt *Routes) screenshot(w http.ResponseWriter, r *http.Request) {
	defer tidy.Soon()
	switch screen, err := captureBehind(r.Context(), rt.Window); {
	case errors.Is(err, desktop.ErrCaptureCancelled):
		w.WriteHeader(http.StatusNoContent)
	case err != nil:
		web.WriteError(w, err)
	default:
		// Uncompressed: on loopback that is the quickest.
		w.Header().Set("Content-Type", "image/bmp")
		w.Header().Set("Cache-Control", "no-store")
		_ = bmp.Encode(w, screen) // fails only when the browser has gone
	}
}

func captureBehind(ctx context.Context, window Window) (image.Image, error) {
	ctx, cancel := context.WithTimeout(ctx, timeForDialogs)
	defer cancel()
	defer window.Hide()()
	if desktop.Present() {
		awaitLeaving(window)
	}
	return desktop.Capture(ctx)
}

// awaitLeaving gives the user a moment to switch away from a window that could not be minimised.
func awaitLeaving(window Window) {
	settle, giveUp := timeToVanish, time.After(timeToSwitch)
	for changed := window.Changed(); window.Focused(); changed = window.Changed() {
		settle = 3 * timeToVanish // the window switcher is on screen too
		select {
		case <-changed:
		case <-giveUp:
			return
		}
	}
	time.Sleep(settle)
}
