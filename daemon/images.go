package daemon

import (
	"context"
	"path/filepath"

	"traybridge/daemon/images"
	"traybridge/daemon/queue"
	"traybridge/daemon/store"
	"traybridge/internal/question"
)

type imageOwners struct {
	*queue.Queue
	store *store.Store
}

func (o imageOwners) History(search question.Search) (question.Page, error) {
	return o.store.History(search)
}

func (d *Daemon) openImages() {
	d.images = images.New(filepath.Join(d.dirs.Data, "images"), imageOwners{d.queue, d.store})
}

func (d *Daemon) startImages() {
	routes := &images.Routes{Library: d.images, Queue: d.queue, Settings: d.settings, Window: d.inbox}
	routes.Mount(d.inbox.Mount)
	d.inbox.Feed("images", routes.Usage)
	d.rpc.Handle(images.MethodClean, func(_ context.Context, request images.CleanRequest) (images.Cleaned, error) {
		return d.images.CleanOnRequest(request, d.settings.Get())
	})
	d.background(func(ctx context.Context) { d.images.Sweep(ctx, d.settings) })
}
