//go:build darwin || windows

package notify

import (
	"runtime"

	"github.com/gen2brain/beeep"
)

// banners are beeep's notifications, which cannot be clicked, replaced or withdrawn.
type banners struct{}

func newSystem(func(key string)) system {
	beeep.AppName = "traybridge"
	return banners{}
}

func (banners) show(m message) error {
	if runtime.GOOS == "windows" {
		// When a toast fails, beeep hands its text and its icon's path to PowerShell, which would run $(…) in them.
		m.title, m.body, m.icon = beeep.AppName, m.fixed, ""
	}
	if m.sound {
		return beeep.Alert(m.title, m.body, m.icon)
	}
	return beeep.Notify(m.title, m.body, m.icon)
}

func (banners) withdraw(string) {}

func (banners) close() {}
