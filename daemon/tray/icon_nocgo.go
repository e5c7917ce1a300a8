//go:build darwin && !cgo

package tray

import "log/slog"

// WithMainThread runs work. Only the macOS tray needs that thread, and this build has none.
func WithMainThread(work func()) { work() }

type icon struct{}

func newIcon(func(error)) icon {
	slog.Warn("this build has no tray icon: on macOS that needs cgo")
	return icon{}
}

func (icon) opened() <-chan struct{} { return nil }
func (icon) remove()                 {}
func (icon) draw(func() view) bool   { return false }
