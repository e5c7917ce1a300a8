package daemon

import (
	"context"
	"path/filepath"

	"traybridge/daemon/inbox"
	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
)

type inboxParts struct {
	inbox *inbox.Server
}

func (d *Daemon) startInbox() {
	d.inbox = inbox.New(inbox.Parts{
		Queue: d.queue, History: loggedHistory{d.store, d.events}, Settings: d.settings,
		StateFile: filepath.Join(d.dirs.Data, "inbox.json"), ClearHistory: d.clearHistory,
	})
	d.rpc.Handle(rpc.MethodSignInLink, func(_ context.Context, show rpc.ShowInbox) (string, error) {
		return d.inbox.SignInURL(show.Target)
	})
	d.rpc.Handle(rpc.MethodShowInbox, func(_ context.Context, show rpc.ShowInbox) error {
		if d.headless {
			return i18n.NewError("inbox.no_desktop")
		}
		return d.inbox.Show(show.Target)
	})
	d.background(func(ctx context.Context) {
		defer d.inbox.Close()
		d.inbox.Retain(ctx)
	})
}

// serveInbox comes once every part has added its routes, since an open window reconnects at once.
func (d *Daemon) serveInbox() { d.inbox.Start() }

func (d *Daemon) inboxConnected() bool { return d.inbox.Connected() }
