package popup

import (
	"context"
	"time"

	"traybridge/dialogs"
	"traybridge/internal/desktop"
)

// screen is the desktop and its dialogs. Tests of the rules put their own in its place.
type screen interface {
	present() bool
	changed() <-chan struct{}
	idle() (time.Duration, bool)
	// fits reports whether there is a dialog program, and it would show the prompt whole.
	fits(dialogs.Prompt) bool
	open(dialogs.Prompt) (dialog, error)
	orphans() []dialog
	raise(title string)
}

type dialog struct {
	prompt  dialogs.Prompt
	started time.Time
	wait    func(context.Context) (dialogs.Result, error)
	forget  func()
	// window waits for the dialog to appear, and returns nil where that cannot be seen.
	window func(context.Context) desktop.Window
}

type realScreen struct{ journals string }

func (realScreen) present() bool               { return desktop.Present() }
func (realScreen) changed() <-chan struct{}    { return desktop.Changed() }
func (realScreen) idle() (time.Duration, bool) { return desktop.Idle() }

func (realScreen) raise(title string) { desktop.RaiseWindow([]string{title}) }

func (realScreen) fits(prompt dialogs.Prompt) bool {
	return dialogs.Available() && dialogs.Fits(prompt)
}

func (s realScreen) open(prompt dialogs.Prompt) (dialog, error) {
	opened, err := dialogs.Open(prompt, s.journals)
	if err != nil {
		return dialog{}, err
	}
	return realDialog(opened), nil
}

func (s realScreen) orphans() (found []dialog) {
	for _, orphan := range dialogs.Orphans(s.journals) {
		found = append(found, realDialog(orphan))
	}
	return found
}

func realDialog(d *dialogs.Dialog) dialog {
	return dialog{
		prompt: d.Prompt, started: d.Started, wait: d.Wait, forget: d.Forget,
		window: func(ctx context.Context) desktop.Window { return desktop.AwaitWindow(ctx, d.PID) },
	}
}
