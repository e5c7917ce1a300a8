package daemon

import (
	"context"
	"os"

	"traybridge/config"
	"traybridge/daemon/images"
	"traybridge/daemon/service"
	"traybridge/internal/desktop"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
	"traybridge/internal/version"
)

// startService serves shims and the command line.
func (d *Daemon) startService() {
	d.service = &service.Service{
		Queue: d.queue, Settings: d.settings.Get, Admit: d.images.Admit, Reachable: d.reachable, Command: service.OwnCommand,
		Images: func(attachments []question.Attachment, settings config.Images, budget int) ([]question.Image, int) {
			return d.images.Blocks(attachments, images.Delivery{Inline: settings.Inline, TargetKB: settings.TargetKB}, budget)
		},
	}
	d.rpc.Greet, d.rpc.Farewell = d.greet, d.queue.AskerLeft
	d.rpc.Handle(rpc.MethodWait, d.service.Wait)
	d.rpc.Handle(rpc.MethodPost, d.service.Post)
	d.rpc.Handle(rpc.MethodPoll, func(ctx context.Context, poll rpc.Poll) (question.Result, error) {
		return d.service.Poll(ctx, poll.ID, poll.Key)
	})
	d.rpc.Handle(rpc.MethodSettle, func(_ context.Context, settle rpc.Settle) error {
		d.service.Settle(settle.ID, settle.HandedOver)
		return nil
	})

	terminal := &service.Terminal{Queue: d.queue, Store: d.store, Attach: d.images.AttachFile, HasLogs: d.hasLogs}
	d.rpc.Handle(rpc.MethodList, terminal.List)
	d.rpc.Handle(rpc.MethodFind, terminal.Find)
	d.rpc.Handle(rpc.MethodAnswer, terminal.Answer)
	d.rpc.Handle(rpc.MethodHistory, terminal.History)
	d.rpc.Handle(rpc.MethodClearHistory, func(context.Context) error { return d.clearHistory() })
	d.rpc.Handle(rpc.MethodStatus, d.status)
	d.rpc.Handle(rpc.MethodStop, func(_ context.Context, how rpc.Stop) error {
		d.stop(how)
		return nil
	})
}

func (d *Daemon) greet(hello rpc.Hello) rpc.Welcome {
	welcome := rpc.Welcome{Protocol: rpc.Protocol, Version: version.Version, PID: os.Getpid(), Headless: d.headless}
	if !d.headless {
		desktop.Adopt(hello.Desktop)
		if desktop.Present() {
			welcome.Desktop = desktop.Variables()
		}
	}
	return welcome
}

// reachable counts `popup: never` as reached: that user has chosen to look for questions.
func (d *Daemon) reachable() bool {
	return d.settings.Get().Popup == config.PopupNever || d.inboxConnected() || d.phoneReachable() || (!d.headless && d.desktopReachable())
}

func (d *Daemon) status(context.Context) (rpc.Status, error) {
	status := rpc.Status{Pending: len(d.queue.Open()), Reachable: d.reachable()}
	if problem := d.settings.Problem(); problem != nil {
		status.SettingsProblem = problem.Error()
	}
	return status, nil
}

// clearHistory also takes what ended questions left outside the store.
func (d *Daemon) clearHistory() error {
	// Once before, while the history still names the newest pictures.
	_, _ = d.images.Clean(images.Cleaning{})
	if err := d.queue.ClearHistory(); err != nil {
		return err
	}
	if _, err := d.images.Clean(images.Cleaning{}); err != nil {
		return err
	}
	return d.forgetWorkflow()
}
