//go:build darwin || windows

package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/gen2brain/beeep"
)

// BannerCommand is the argument with which this program is run again to show one
// notification. It must then call ServeBanner. beeep loads system frameworks that
// would stay in the daemon's memory, and its COM callbacks can crash a process as it exits.
const BannerCommand = "show-notification"

// bannerTimeout leaves time for beeep's fallbacks, which run other programs.
const bannerTimeout = 10 * time.Second

type banner struct {
	Title, Body, Icon string
	Sound             bool
}

// banners are beeep's notifications, which cannot be clicked, replaced or withdrawn.
type banners struct{}

func newSystem(func(key string)) system { return banners{} }

func (banners) show(m message) error {
	content := banner{m.title, m.body, m.icon, m.sound}
	if runtime.GOOS == "windows" {
		// When a toast fails, beeep hands its text and its icon's path to PowerShell, which would run $(…) in them.
		content = banner{Title: "traybridge", Body: m.fixed, Sound: m.sound}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	request, _ := json.Marshal(content) // strings and a flag
	shown := make(chan error, 1)
	go func() { shown <- runBanner(self, request) }()
	// A slow one goes on alone, and holds up neither the next nor the daemon's exit.
	select {
	case err := <-shown:
		return err
	case <-time.After(time.Second):
		return nil
	}
}

func runBanner(self string, request []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), bannerTimeout)
	defer cancel()
	child := exec.CommandContext(ctx, self, BannerCommand)
	child.Stdin, child.WaitDelay = bytes.NewReader(request), time.Second
	hideConsole(child)
	// Its words tell how it went. Its status does not, as it ends by killing itself.
	failure, err := child.Output()
	switch {
	case child.Process == nil:
		return err
	case len(failure) > 0:
		return errors.New(string(failure))
	}
	return ctx.Err()
}

// ServeBanner shows the notification on standard input, prints any failure, and ends the process.
func ServeBanner() {
	beeep.AppName = "traybridge"
	var content banner
	err := json.NewDecoder(os.Stdin).Decode(&content)
	if err == nil {
		show := beeep.Notify
		if content.Sound {
			show = beeep.Alert
		}
		err = show(content.Title, content.Body, content.Icon)
	}
	if err != nil {
		fmt.Print(err)
	}
	// An orderly exit would run those callbacks.
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Kill()
	}
}

func (banners) withdraw(string) {}

func (banners) close() {}
