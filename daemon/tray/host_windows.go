package tray

import (
	"bytes"
	"image"
	"runtime"
	"strings"

	"fyne.io/systray"
	"github.com/sergeymakinen/go-ico"

	"traybridge/internal/desktop"
)

// WithMainThread runs work. The Windows tray needs a thread of its own, and any will do.
func WithMainThread(work func()) { work() }

func startLoop(ready func()) bool {
	if !desktop.Present() {
		return false
	}
	go func() {
		runtime.LockOSThread()
		systray.Run(ready, nil)
	}()
	return true
}

// escapeLabel keeps & from marking an access key.
func escapeLabel(label string) string { return strings.ReplaceAll(label, "&", "&&") }

func setIcon(picture image.Image) {
	var file bytes.Buffer
	_ = ico.Encode(&file, picture) // fails only for a picture larger than an icon
	systray.SetIcon(file.Bytes())
}

func stopLoop() { systray.Quit() }
