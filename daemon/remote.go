package daemon

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"traybridge/daemon/inbox"
	"traybridge/daemon/push"
	"traybridge/daemon/remote"
	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
)

type remoteParts struct {
	remote *remote.Server
	pusher *push.Pusher
}

// startRemote fails only for a server: on a desktop, local questions go on without the listener.
func (d *Daemon) startRemote() error {
	isServer := d.headless && d.console != io.Discard
	if err := d.ignoredServerVariable(); err != nil && isServer {
		return err
	}
	d.remote = remote.New(remote.Parts{
		Settings: d.settings, Queue: d.queue, Backend: d.service.Remote(), Images: d.images, Stylesheet: inbox.Stylesheet,
		KeyFile:      filepath.Join(d.dirs.Data, "remote.key"),
		KeyGenerated: func(key string) { fmt.Fprintln(d.console, i18n.T("remote.key_generated", "key", key)) },
		Notice:       d.warn,
	})
	d.pusher = push.New(push.Parts{
		Queue: d.queue, Settings: d.settings, Link: d.remote.Link, Notice: d.warn, Dir: d.dirs.Data,
		Desktop: push.Desktop{Present: func() bool { return !d.headless && desktop.Present() }, Changed: desktop.Changed},
	})
	// Only now: an agent may be waiting to reconnect, and its call asks the pusher whether a phone is there.
	if err := d.remote.Listen(); err != nil && isServer {
		return err
	}
	d.background(d.remote.Run)
	d.background(d.pusher.Run)
	d.serveRemoteControls()
	if overview := d.remoteOverview(); overview.Address != "" {
		overview.Print(d.console)
	}
	return nil
}

// ignoredServerVariable finds a mistake that would leave a server running, but not as it was set up.
func (d *Daemon) ignoredServerVariable() error {
	settings := d.settings.Get()
	if settings.Remote.Listen == "" && os.Getenv("TRAYBRIDGE_REMOTE_LISTEN") == "" {
		return nil
	}
	for _, warning := range settings.Warnings() {
		if i18n.HasKey(warning, "config.bad_variable") {
			return warning
		}
	}
	return nil
}

func (d *Daemon) phoneReachable() bool { return d.pusher.Reachable() }
