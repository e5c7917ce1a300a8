// Package survey reports what the daemon can reach of the desktop. Doctor asks the
// daemon, since one started by a client may have a poorer environment than the terminal.
package survey

import (
	"context"
	"runtime"

	"traybridge/config"
	"traybridge/dialogs"
	"traybridge/internal/desktop"
)

// Method is the JSON-RPC method that returns a Survey.
const Method = "survey"

// Survey is what the daemon found.
type Survey struct {
	OS string `json:"os"`
	// Popup and Notifications are the settings in force.
	Popup         string `json:"popup"`
	Notifications bool   `json:"notifications"`

	Desktop bool `json:"desktop"`
	Dialogs bool `json:"dialogs"`
	Browser bool `json:"browser"`
	Tray    bool `json:"tray"`

	// The rest is for Linux.
	Zenity        string `json:"zenity,omitempty"`
	ZenityVersion string `json:"zenity_version,omitempty"`
	ZenityProblem string `json:"zenity_problem,omitempty"`
	BusProblem    string `json:"bus_problem,omitempty"`
	Notifier      bool   `json:"notifier,omitempty"`
	GNOME         bool   `json:"gnome,omitempty"`
}

// Take looks around, and shows nothing.
func Take(ctx context.Context, settings *config.Settings) Survey {
	s := Survey{OS: runtime.GOOS, Popup: settings.Popup, Notifications: settings.Notifications, Desktop: desktop.Present()}
	if s.Desktop {
		s.Dialogs, s.Browser = dialogs.Available(), desktop.BrowserAvailable()
		s.addSystem(ctx)
	}
	return s
}
