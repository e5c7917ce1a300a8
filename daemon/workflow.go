package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"traybridge/config"
	"traybridge/daemon/autoreply"
	"traybridge/daemon/backup"
	"traybridge/daemon/eventlog"
	"traybridge/daemon/queue"
	"traybridge/daemon/quickreply"
	"traybridge/daemon/runner"
	"traybridge/daemon/store"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/web"
)

// MethodSettings takes a SettingsQuery, reads the settings and the rules afresh, and returns a config.Report.
const MethodSettings = "settings"

// SettingsQuery names a project, or none for the global settings.
type SettingsQuery struct {
	Project string `json:"project,omitempty"`
}

type workflowParts struct {
	rules  *autoreply.Engine
	runner *runner.Runner
	events *eventlog.Log
}

// workflowHooks runs before the queue exists.
func (d *Daemon) workflowHooks() queue.Hooks {
	d.rules = autoreply.New(d.dirs.Config, d.warn)
	d.runner = runner.New(filepath.Join(d.dirs.Data, "commands"), d.settings.Get)
	d.runner.Recover(func(id string) bool {
		asked, err := d.store.Get(id)
		return err == nil && asked != nil && asked.Open()
	})
	d.events = eventlog.New(d.dirs.Config)
	return queue.Hooks{
		Countdown: d.rules.Plan,
		Logs:      d.runner.Logs,
		Observe: func(before, after *question.Question) {
			d.events.Observe(before, after)
			d.rules.Observe(before, after)
			d.runner.Observe(before, after)
		},
	}
}

func (d *Daemon) startWorkflow() {
	if err := d.settings.Seed(); err != nil {
		slog.Warn("cannot create the settings file", "error", err)
	}
	d.rules.Start(d.running, d.queue)
	d.background(func(context.Context) {
		d.rules.Wait()
		d.runner.Close()
	})
	d.background(d.reportSettings)
	d.rules.Serve(d.inbox)
	d.runner.Serve(d.inbox, d.queue.Get)
	quickreply.Serve(d.inbox, d.settings)
	Backups(d.settings.File).Serve(d.inbox)
	d.rpc.Handle(MethodSettings, func(_ context.Context, query SettingsQuery) (config.Report, error) {
		d.settings.Reload()
		d.rules.Reload()
		i18n.Use(d.settings.Get().Lang())
		return d.settings.Get().Report(query.Project, d.settings.Problem()), nil
	})
}

// Backups keeps the settings together with the rules beside them. It needs no running daemon.
func Backups(settings config.File) backup.Keeper {
	return backup.Keeper{
		Settings:     settings,
		RuleFiles:    []string{autoreply.OneShotFile, autoreply.LoopFile},
		RestoreRules: func(name, text string) error { return autoreply.Restore(filepath.Dir(settings.Path), name, text) },
	}
}

// reportSettings tells of each new problem with the file once.
func (d *Daemon) reportSettings(ctx context.Context) {
	var reported string
	_ = web.Follow(ctx, d.settings.Changed, func() error {
		problem := d.settings.Problem()
		if problem == nil {
			reported = ""
		} else if cause, _ := i18n.English.Explain(problem); cause != reported {
			reported = cause
			// The cause quotes the file, and a mistyped line may hold a key.
			slog.Warn("the settings have a problem, which `traybridge status` names")
			d.warn(i18n.T("config.problem_title"), i18n.Current().Describe(problem))
		}
		return nil
	})
}

func (d *Daemon) warn(title, body string) {
	fmt.Fprintln(d.console, title+":", question.Printable(body))
	d.notice(title, body)
}

func (d *Daemon) hasLogs(asked *question.Question) bool { return d.runner.HasLogs(asked) }

func (d *Daemon) forgetWorkflow() error { return errors.Join(d.events.Clear(), d.runner.Forget()) }

// loggedHistory makes history.keep_days hold for the feedback log too.
type loggedHistory struct {
	*store.Store
	events *eventlog.Log
}

func (h loggedHistory) Prune(before time.Time) error {
	return errors.Join(h.events.Prune(before), h.Store.Prune(before))
}
