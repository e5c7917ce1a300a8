//go:build cgo

package tray

import (
	"image"

	"fyne.io/systray"

	"traybridge/internal/desktop"
	"traybridge/packaging/icons"
)

var loopWanted = make(chan func(), 1)

// WithMainThread runs work beside Cocoa's event loop, which needs the main thread.
// Call it from main. The loop starts only if a tray is drawn.
func WithMainThread(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
	case ready := <-loopWanted:
		systray.Run(func() {
			ready()
			<-done
			systray.Quit()
		}, nil)
		<-done
	}
}

func startLoop(ready func()) bool {
	if !desktop.Present() {
		return false
	}
	loopWanted <- ready
	return true
}

func escapeLabel(label string) string { return label }

func setIcon(picture image.Image) { systray.SetIcon(icons.Encode(picture)) }

// stopLoop leaves the loop running until work has ended: any call into the tray would hang without it.
func stopLoop() {}
