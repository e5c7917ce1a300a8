// Package runner runs the user's commands in a project's folder, and gives their
// output to the window that watches and to the agent whose question it was run for.
package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/tidy"
	"traybridge/internal/wake"
)

const (
	maxRunning      = 8
	maxCommandBytes = 8000
)

// Runner is safe for concurrent use.
type Runner struct {
	dir      string
	settings func() *config.Settings
	changed  wake.Signal
	history  history
	// working counts the goroutines that Close waits for.
	working sync.WaitGroup
	saving  sync.Mutex

	mu     sync.Mutex
	runs   []*run // oldest first
	closed bool
}

// New returns a runner that keeps output and command history in dir.
func New(dir string, settings func() *config.Settings) *Runner {
	return &Runner{dir: dir, settings: settings, history: history{path: filepath.Join(dir, "history.json")}}
}

// Changed returns a channel that the next change of Runs closes.
func (r *Runner) Changed() <-chan struct{} { return r.changed.Next() }

// Runs returns the latest run of each open question, and any other that is still going.
func (r *Runner) Runs() []Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	statuses := make([]Status, len(r.runs))
	for i, each := range r.runs {
		statuses[i] = each.Status
	}
	return statuses
}

// takesCommands leaves out polled questions, whose result has no logs.
func takesCommands(q *question.Question) bool {
	return filepath.IsAbs(q.LocalProject()) && q.Source != question.Polled
}

// Run starts a command that the human gave for an open question.
func (r *Runner) Run(asked *question.Question, command string) (Status, error) {
	command = strings.TrimSpace(command)
	switch {
	case !asked.Open():
		return Status{}, i18n.NewError("runner.question_ended")
	case !takesCommands(asked):
		return Status{}, i18n.NewError("runner.no_project")
	case command == "" || len(command) > maxCommandBytes || strings.ContainsRune(command, 0):
		return Status{}, i18n.NewError("runner.bad_command", "limit", maxCommandBytes)
	}
	if info, err := os.Stat(asked.Project); err != nil || !info.IsDir() {
		return Status{}, i18n.NewError("config.no_folder", "path", asked.Project)
	}
	status, err := r.start(Status{Question: asked.ID, Folder: asked.Project, Command: command})
	if err == nil {
		r.history.add(asked.Project, command)
		r.changed.Fire()
	}
	return status, err
}

// Observe is the queue's hook for saved changes.
func (r *Runner) Observe(before, after *question.Question) {
	switch {
	case !after.Open():
		r.mu.Lock()
		defer r.mu.Unlock()
		r.disown(after.ID)
	case before == nil && after.Announced() && takesCommands(after):
		// The agent's path only selects a project: the folder and the command are the settings' own.
		project := r.settings().For(after.LocalProject()).Project
		if !project.ExecuteAutomatically || project.RunCommand == "" {
			return
		}
		wanted := Status{Question: after.ID, Folder: project.Path, Command: project.RunCommand, Automatic: true}
		if _, err := r.start(wanted); err != nil {
			r.addRefused(wanted, err)
		}
	}
}

// addRefused shows the human and the agent why a command that they expect did not run.
func (r *Runner) addRefused(status Status, cause error) {
	status.ID, status.StartedAt, status.EndedAt, status.Failure = question.NewID(), time.Now(), time.Now(), cause.Error()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs = append(r.runs, endedRun(status))
	r.changed.Fire()
}

func (r *Runner) start(status Status) (Status, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The same command, left from an earlier question, would hold this one's port or lock.
	var replaced []*run
	running := 0
	for _, other := range r.runs {
		switch {
		case !other.running():
		case other.orphan && other.Command == status.Command && config.FindFolder(status.Folder, []string{other.Folder}) == 0:
			replaced = append(replaced, other)
		case !other.orphan && other.Question == status.Question:
			return Status{}, i18n.NewError("runner.busy")
		default:
			running++
		}
	}
	switch {
	case r.closed:
		return Status{}, i18n.NewError(question.ErrClosed)
	case running >= maxRunning:
		return Status{}, i18n.NewError("runner.too_many", "n", maxRunning)
	}
	r.disown(status.Question)

	status.ID, status.StartedAt = question.NewID(), time.Now()
	status.LogPath = filepath.Join(r.dir, status.StartedAt.Format("20060102-150405-")+status.ID+".log")
	ctx, stop := context.WithCancel(context.Background())
	started := &run{Status: status, output: output{path: status.LogPath}, stop: stop, done: make(chan struct{})}
	r.runs = append(r.runs, started)
	r.working.Go(func() {
		r.saveJournal()
		r.supervise(ctx, started, replaced)
		r.saveJournal()
	})
	r.changed.Fire()
	return status, nil
}

func (r *Runner) supervise(ctx context.Context, started *run, replaced []*run) {
	for _, old := range replaced {
		// A command that the human started is theirs to stop, unless they ask for it again.
		if old.Automatic || !started.Automatic {
			old.stop()
			<-old.done
		}
	}
	r.pruneLogs()
	code, err := 0, os.MkdirAll(r.dir, 0o700)
	if err == nil {
		code, err = started.execute(ctx)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	started.EndedAt, started.ExitCode, started.Stopped = time.Now(), code, ctx.Err() != nil
	if err != nil {
		started.Failure = err.Error()
	}
	started.stop()
	close(started.done)
	r.sweep()
	r.changed.Fire()
	tidy.Soon()
}

// disown parts a question from its run. A command that is still going carries on,
// since it may be a deployment or a server. r.mu is held.
func (r *Runner) disown(questionID string) {
	if current := r.current(questionID); current != nil {
		current.orphan = true
		r.sweep()
		r.changed.Fire()
	}
}

func (r *Runner) sweep() {
	r.runs = slices.DeleteFunc(r.runs, func(old *run) bool {
		over := old.orphan && !old.running()
		if over && !old.named {
			go os.Remove(old.LogPath) // a large file is slow to delete; pruneLogs takes what stays
		}
		return over
	})
}

func (r *Runner) current(questionID string) *run {
	return r.first(func(each *run) bool { return each.Question == questionID && !each.orphan })
}

func (r *Runner) first(test func(*run) bool) *run {
	if at := slices.IndexFunc(r.runs, test); at >= 0 {
		return r.runs[at]
	}
	return nil
}

// with calls use on a run while holding r.mu.
func (r *Runner) with(id string, use func(*run)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.first(func(each *run) bool { return each.ID == id })
	if found == nil {
		return i18n.NewError("runner.unknown_run")
	}
	use(found)
	return nil
}

// Stop ends a run and every process that it started.
func (r *Runner) Stop(id string) error { return r.with(id, func(found *run) { found.stop() }) }

// Withhold keeps a run's output from the agent, or lets it go again.
func (r *Runner) Withhold(id string, withheld bool) error {
	defer r.changed.Fire()
	defer r.saveJournal()
	return r.with(id, func(found *run) { found.Withheld = withheld })
}

// HasLogs reports whether a human's answer to the question will carry a command's output.
func (r *Runner) HasLogs(asked *question.Question) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.current(asked.ID)
	return current != nil && !current.Withheld
}

// Logs is the queue's hook: the output of the command run for this question, as plain text.
func (r *Runner) Logs(asked *question.Question) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.current(asked.ID)
	if current == nil || current.Withheld {
		return ""
	}
	text, cut := report(current.Status, &current.output)
	current.named = current.named || cut
	return text
}

// Close ends every command, and returns when they have gone.
func (r *Runner) Close() {
	r.mu.Lock()
	r.closed = true
	for _, each := range r.runs {
		each.stop()
	}
	r.mu.Unlock()
	r.working.Wait()
}
