// Package tray is the icon in the system tray and its menu.
//
// Each system supplies WithMainThread, attach, detach, escapeLabel and setIcon.
package tray

import (
	"context"
	"log/slog"
	"time"

	"traybridge/config"
	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// startDelay leaves the processor to the question that may have started this daemon.
	startDelay = 50 * time.Millisecond
	// redrawGap spares the panel when the queue is busy.
	redrawGap = 100 * time.Millisecond
)

// Switch is a check box that something else may flip too.
type Switch struct {
	Get     func() bool
	Set     func(on bool) error
	Changed func() <-chan struct{}
}

// Images are the temporary images.
type Images struct {
	// Usage reads the disk.
	Usage func() (count int, size string)
	// Clean deletes those older than days, or with 0 all, and says what it did.
	Clean   func(days int) (report string, err error)
	Changed func() <-chan struct{}
}

// Parts are the rest of the daemon, as the tray sees it. Whatever a click calls may block.
type Parts struct {
	Queue interface {
		Changed() <-chan struct{}
		Open() []*question.Question
	}
	Settings interface {
		Get() *config.Settings
		Changed() <-chan struct{}
		Set(key, value, project string) error
	}
	OpenQuestion func(id string)
	// OpenInbox takes "", "history" or "settings".
	OpenInbox   func(target string) error
	PausePopups Switch
	PauseRules  Switch
	// StartAtLogin needs no Changed: it is read again whenever the menu opens.
	StartAtLogin Switch
	Images       Images
	// Notice takes fixed for a system that may be given only the catalogue's words.
	Notice func(title, body, fixed string)
	// Yield lets a pop-up go first.
	Yield func()
	Quit  func()
}

type tray struct {
	Parts
	// clicked gets a value after each click has been dealt with.
	clicked chan struct{}
	// The usage of the images is read again only after imagesChanged is closed.
	imageCount    int
	imageSize     string
	imagesChanged <-chan struct{}
}

// Run keeps the tray up to date until ctx ends. Without a tray to be in, it waits for one.
func Run(ctx context.Context, parts Parts) {
	t := &tray{Parts: parts, clicked: make(chan struct{}, 1)}
	icon := newIcon(t.report)
	defer icon.remove()
	for pause := startDelay; ; pause = redrawGap {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		t.Yield()
		queue, settings, session := t.Queue.Changed(), t.Settings.Changed(), desktop.Changed()
		popups, rules, images := t.PausePopups.Changed(), t.PauseRules.Changed(), t.Images.Changed()
		if !icon.draw(t.view) {
			queue, settings, popups, rules, images = nil, nil, nil, nil, nil
		}
		select {
		case <-queue:
		case <-settings:
		case <-session:
		case <-popups:
		case <-rules:
		case <-images:
		case <-t.clicked:
		case <-icon.opened():
		case <-ctx.Done():
			return
		}
	}
}

// report follows a click.
func (t *tray) report(err error) {
	if err != nil {
		slog.Warn("the tray reports a failure", "error", err)
		t.Notice("traybridge", i18n.Current().Describe(err), i18n.T("notify.notice"))
	}
	select {
	case t.clicked <- struct{}{}:
	default:
	}
}
