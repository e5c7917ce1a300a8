package daemon

import (
	"cmp"
	"context"
	"net/http"

	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
	"traybridge/internal/web"
)

// The methods behind `traybridge remote`.
const (
	MethodRemote       = "remote"         // → RemoteOverview
	MethodRemoteKey    = "remote.key"     // → string
	MethodRemoteNewKey = "remote.new_key" // → string
	MethodRemoteTest   = "remote.test"    // → []PushReport
	MethodRemoteLink   = "remote.link"    // rpc.Poll, of which the ID → string
)

func (d *Daemon) serveRemoteControls() {
	d.rpc.Handle(MethodRemote, func(context.Context) (RemoteOverview, error) { return d.remoteOverview(), nil })
	d.rpc.Handle(MethodRemoteKey, func(context.Context) (string, error) { return d.remote.Key() })
	d.rpc.Handle(MethodRemoteNewKey, func(context.Context) (string, error) { return d.remote.NewKey() })
	d.rpc.Handle(MethodRemoteTest, d.testPush)
	d.rpc.Handle(MethodRemoteLink, d.answerLink)

	d.inbox.Mount("GET /api/remote/key", web.JSON(func(*http.Request) (any, error) { return d.remote.Key() }))
	d.inbox.Mount("POST /api/remote/key", web.JSON(func(*http.Request) (any, error) { return d.remote.NewKey() }))
	d.inbox.Mount("POST /api/remote/test", web.JSON(func(r *http.Request) (any, error) { return d.testPush(r.Context()) }))
	d.inbox.Feed("remote", d.followRemote)
}

func (d *Daemon) followRemote(ctx context.Context, _ string, send func(any) error) error {
	for {
		settings, listener, pushes := d.settings.Changed(), d.remote.Changed(), d.pusher.Changed()
		if err := send(d.remoteOverview()); err != nil {
			return err
		}
		select {
		case <-settings:
		case <-listener:
		case <-pushes:
		case <-ctx.Done():
			return nil
		}
	}
}

func (d *Daemon) testPush(ctx context.Context) ([]PushReport, error) {
	reports, err := d.pusher.Test(ctx, d.remote.TestLink())
	return describeReports(reports), err
}

func (d *Daemon) answerLink(_ context.Context, named rpc.Poll) (string, error) {
	asked, err := d.queue.Get(named.ID)
	if err != nil {
		return "", err
	}
	link := d.remote.Link(asked)
	if link == "" {
		return "", cmp.Or(d.remote.Status().Problem, i18n.NewError("remote.advice.off"))
	}
	return link, nil
}
