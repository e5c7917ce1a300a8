package daemon

import (
	"context"

	"traybridge/daemon/survey"
)

func (d *Daemon) startDoctor() {
	d.rpc.Handle(survey.Method, func(ctx context.Context) survey.Survey { return survey.Take(ctx, d.settings.Get()) })
}
