package daemon

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"traybridge/daemon/images"
	"traybridge/daemon/notify"
	"traybridge/daemon/popup"
	"traybridge/daemon/tray"
	"traybridge/dialogs"
	"traybridge/internal/desktop"
	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
	"traybridge/packaging/autostart"
	"traybridge/packaging/icons"
)

type desktopParts struct {
	popups   *popup.Popups
	notifier notify.Notifier
}

// notice shows a warning on the desktop. It works from the start, and never blocks.
func (d *Daemon) notice(title, body string) { d.notifier.Notice(title, body, i18n.T("notify.notice")) }

// startDesktop runs even without a desktop, since the daemon may gain one.
func (d *Daemon) startDesktop() {
	icon, started := icons.Folder(filepath.Join(d.dirs.Run, "icons")).File, time.Now()
	d.popups = popup.New(popup.Parts{
		Queue: d.queue, Settings: d.settings, Inbox: d.inbox, HasLogs: d.hasLogs, Notice: d.notifier.Notice,
		StopCountdown: d.rules.StopCountdown, Icon: icon, Journals: filepath.Join(d.dirs.Run, "dialogs"),
	})
	d.onDesktop(d.popups.Run)
	d.onDesktop(func(ctx context.Context) {
		d.notifier.Run(ctx, notify.Parts{
			Queue: d.queue, Settings: d.settings.Get, Open: d.openFromNotification, Yield: d.popups.Yield,
			SoundTaken: d.inbox.Audible, Icon: icon,
		}, started)
	})
	d.onDesktop(func(ctx context.Context) { tray.Run(ctx, d.trayParts()) })
}

// onDesktop is background for a part that talks to other programs, which may hang:
// the daemon's end waits only a moment for it.
func (d *Daemon) onDesktop(run func(context.Context)) {
	d.background(func(ctx context.Context) {
		done := make(chan struct{})
		go func() { defer close(done); run(ctx) }()
		<-ctx.Done()
		select {
		case <-done:
		case <-time.After(time.Second):
		}
	})
}

func (d *Daemon) openFromNotification(id string) {
	if id != "" {
		d.popups.Open(id)
	} else if open := d.queue.Open(); len(open) > 0 && !d.inbox.CanOpen() {
		d.popups.Open(open[0].ID)
	} else {
		go func() { _ = d.inbox.Show("") }() // the tray's Open inbox names the cause of a failure
	}
}

func (d *Daemon) trayParts() tray.Parts {
	pause := func(get func() bool, set func(bool), changed func() <-chan struct{}) tray.Switch {
		return tray.Switch{Get: get, Set: func(on bool) error { set(on); return nil }, Changed: changed}
	}
	return tray.Parts{
		Queue: d.queue, Settings: d.settings, OpenQuestion: d.popups.Open, OpenInbox: d.inbox.Show,
		PausePopups:  pause(d.popups.Paused, d.popups.SetPaused, d.popups.Changed),
		PauseRules:   pause(d.rules.Paused, d.rules.SetPaused, d.rules.Changed),
		StartAtLogin: tray.Switch{Get: autostart.Enabled, Set: autostart.Set},
		Images: tray.Images{
			Usage: func() (int, string) {
				count, bytes := d.images.Usage()
				return count, images.FormatSize(bytes)
			},
			Clean: d.cleanFromTray, Changed: d.images.Changed,
		},
		Notice: d.notifier.Notice, Yield: d.popups.Yield, Quit: func() { d.stop(rpc.Stop{}) },
	}
}

func (d *Daemon) cleanFromTray(days int) (report string, err error) {
	cleaned, err := d.images.Clean(images.Cleaning{OlderThan: images.Days(days)})
	lines := []string{i18n.T("tray.images.cleaned", "n", cleaned.Count, "size", images.FormatSize(cleaned.Bytes))}
	if cleaned.Kept > 0 {
		lines = append(lines, i18n.T("tray.images.kept", "count", cleaned.Kept))
	}
	return strings.Join(lines, "\n"), err
}

// desktopReachable reports whether a question could be put in front of someone at this machine.
func (d *Daemon) desktopReachable() bool {
	return desktop.Present() && (dialogs.Available() || d.inbox.CanOpen())
}
