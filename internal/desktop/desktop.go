// Package desktop knows the human's graphical session: whether there is one, how
// long it has been idle, and how to put windows on it.
//
// Each system supplies present, adopt, idle, screenSize and locale.
package desktop

import (
	"sync/atomic"
	"time"

	"traybridge/internal/desktop/environ"
	"traybridge/internal/wake"
)

var (
	changed wake.Signal
	// missed is set while the last look found no desktop.
	missed atomic.Bool
)

// Present reports whether a window could be shown now.
func Present() bool {
	found := present()
	missed.Store(!found)
	return found
}

// Variables returns this process's desktop variables.
func Variables() map[string]string { return environ.Desktop() }

// Adopt offers the desktop variables of a client. A process whose own desktop is
// missing or dead takes them into its environment; a working desktop is kept.
func Adopt(variables map[string]string) {
	// After logging out and in, a desktop is back under the same names.
	if len(variables) > 0 && (adopt(variables) || (missed.Load() && Present())) {
		changed.Fire()
	}
}

// Changed returns a channel that is closed when Adopt next finds something new.
func Changed() <-chan struct{} { return changed.Next() }

// Idle returns the time since the last key or mouse movement, where the desktop tells.
func Idle() (idleFor time.Duration, known bool) { return idle() }

// ScreenSize returns the pixels of one monitor, or those of a small laptop where unknown.
func ScreenSize() (width, height int) {
	if width, height = screenSize(); width > 0 && height > 0 {
		return width, height
	}
	return 1366, 768
}

// Locale names the user's language as the system spells it, for i18n.Match.
func Locale() string { return locale() }
