//go:build darwin || windows

package notify

import (
	"context"
	"runtime"
	"time"

	"github.com/gen2brain/beeep"
)

// bannerTimeout keeps beeep's fallbacks, which run other programs, from holding up the daemon's exit.
const bannerTimeout = 3 * time.Second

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
	notify := beeep.Notify
	if m.sound {
		notify = beeep.Alert
	}
	shown := make(chan error, 1)
	go func() { shown <- notify(m.title, m.body, m.icon) }()
	select {
	case err := <-shown:
		return err
	case <-time.After(bannerTimeout):
		return context.DeadlineExceeded
	}
}

func (banners) withdraw(string) {}

func (banners) close() {}
