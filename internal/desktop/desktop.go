// Package desktop knows the human's graphical session: whether there is one, how
// long it has been idle, and how to put windows on it.
//
// Each system supplies present, adopt, idle, screenSize and locale.
package desktop

import (
	"time"

	"traybridge/internal/desktop/environ"
	"traybridge/internal/wake"
)

var changed wake.Signal

// Present reports whether a window could be shown now.
func Present() bool { return present() }

// Variables returns this process's desktop variables.
func Variables() map[string]string { return environ.Desktop() }

// Adopt offers the desktop variables of a client. A process whose own desktop is
// missing or dead takes them into its environment; a working desktop is kept.
func Adopt(variables map[string]string) {
	if len(variables) > 0 && adopt(variables) {
		changed.Fire()
	}
}

// Changed returns a channel that is closed when Adopt next takes something.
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
