package autoreply

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"traybridge/internal/filewatch"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/wake"
)

// Queue is what the engine needs of the queue.
type Queue interface {
	Changed() <-chan struct{}
	Open() []*question.Question
	Get(id string) (*question.Question, error)
	InDialog(id string) bool
	SetCountdown(id string, countdown *question.Countdown)
	AutoReply(id string, countdown *question.Countdown) (bool, error)
	EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error)
}

// Engine plans a rule for each question and fires it. Plan and Observe are the
// queue's hooks; one goroutine of its own makes every change to the queue.
type Engine struct {
	dir     string
	notice  func(title, body string)
	queue   Queue
	watcher *filewatch.Watcher
	changed wake.Signal
	nudge   chan struct{}
	done    chan struct{}

	mu      sync.Mutex
	oneShot *ruleFile
	loop    *ruleFile
	paused  bool
	// stuck is why a one-shot rule cannot be deleted. Until it can, none fires.
	stuck    error
	reported string
	notices  [][2]string
	waiting  []*waiting // oldest first
	shims    map[string]*shim
}

// New returns an engine for the rule files in dir. notice tells the user of trouble.
func New(dir string, notice func(title, body string)) *Engine {
	return &Engine{
		dir: dir, notice: notice, shims: map[string]*shim{}, oneShot: &ruleFile{}, loop: &ruleFile{},
		nudge: make(chan struct{}, 1), done: make(chan struct{}),
	}
}

// Start takes over the open questions, until ctx ends. Call it before the queue gets new ones.
func (e *Engine) Start(ctx context.Context, queue Queue) {
	if err := seedFiles(e.dir); err != nil {
		slog.Warn("cannot create the rule files", "error", err)
	}
	e.begin(ctx, queue)
	e.watcher = filewatch.Start([]string{e.path(OneShotFile), e.path(LoopFile), e.path(pausedFile)}, e.Reload)
	e.Reload()
}

func (e *Engine) begin(ctx context.Context, queue Queue) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.queue = queue
	for _, open := range queue.Open() {
		if applies(open) {
			e.waiting = append(e.waiting, &waiting{
				question: open, saved: true, timed: queue.InDialog(open.ID),
				// A draft that names its surface was typed in, even if it is empty now.
				stopped: typed(open) || open.Draft.From != "",
			})
		}
	}
	e.stuck = e.finishRemovals()
	e.refresh()
	go e.run(ctx)
}

// Wait returns once the engine has stopped.
func (e *Engine) Wait() {
	<-e.done
	if e.watcher != nil {
		e.watcher.Close()
	}
}

func (e *Engine) path(name string) string { return filepath.Join(e.dir, name) }

// Reload reads the files now.
func (e *Engine) Reload() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stuck != nil {
		e.stuck = e.finishRemovals()
		e.changed.Fire()
	}
	e.refresh()
	e.wake()
}

func (e *Engine) wake() {
	select {
	case e.nudge <- struct{}{}:
	default:
	}
}

// refresh reads the files. It also runs before each decision, so that a rule
// written or deleted a moment ago counts before the watcher has told of it.
func (e *Engine) refresh() {
	oneShot, loop, paused := readRules(e.path(OneShotFile), e.oneShot), readRules(e.path(LoopFile), e.loop), Paused(e.dir)
	same := oneShot.text == e.oneShot.text && loop.text == e.loop.text && paused == e.paused
	if !slices.Equal(loop.rules, e.loop.rules) {
		for _, s := range e.shims {
			s.startOver()
		}
	}
	if e.paused && !paused {
		clear(e.shims)
	}
	e.oneShot, e.loop, e.paused = oneShot, loop, paused
	if e.reportProblems() || !same {
		e.changed.Fire()
		e.wake()
	}
}

func (e *Engine) problems() []error {
	problems := slices.Concat(e.oneShot.problems, e.loop.problems)
	if e.stuck != nil {
		problems = slices.Insert(problems, 0, e.stuck)
	}
	return problems
}

// reportProblems tells of the first problem once, though its line moves up as rules fire.
func (e *Engine) reportProblems() (news bool) {
	problems, summary := e.problems(), ""
	for _, problem := range problems {
		summary += causeOf(problem).Error()
	}
	if summary == e.reported {
		return false
	}
	e.reported = summary
	if len(problems) > 0 {
		slog.Warn("auto-reply rules are skipped", "count", len(problems))
		e.notices = append(e.notices, [2]string{i18n.T("autoreply.problem_title"), problems[0].Error()})
	}
	return true
}

func causeOf(err error) error {
	if wrapper, wraps := err.(interface{ Unwrap() error }); wraps && wrapper.Unwrap() != nil {
		return wrapper.Unwrap()
	}
	return err
}

// Changed returns a channel that the next change of the rules, or of Paused, closes.
func (e *Engine) Changed() <-chan struct{} { return e.changed.Next() }

// Paused reports whether the rules are switched off.
func (e *Engine) Paused() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.paused
}

// SetPaused switches all rules off or on, until it is called again, restarts included.
func (e *Engine) SetPaused(paused bool) {
	if err := SetPaused(e.dir, paused); err != nil {
		e.notice(i18n.T("autoreply.problem_title"), err.Error())
	}
	e.Reload()
}

// StopCountdown leaves one question to the human for good.
func (e *Engine) StopCountdown(id string) error {
	e.mu.Lock()
	if w := e.find(id); w != nil {
		w.stopped = true
	}
	e.mu.Unlock()
	e.queue.SetCountdown(id, nil)
	_, err := e.queue.EditDraft(id, func(draft question.Reply) question.Reply {
		if draft.From == "" {
			draft.From = question.Inbox // for the next daemon: see begin
		}
		return draft
	})
	return err
}

func (e *Engine) run(ctx context.Context) {
	defer close(e.done)
	for {
		changed := e.queue.Changed()
		var due <-chan time.Time
		if next := e.step(ctx); !next.IsZero() {
			due = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-e.nudge:
		case <-due:
		}
	}
}

// step brings the queue in line with the plans, fires one that is due, and says when to look again.
func (e *Engine) step(ctx context.Context) (next time.Time) {
	e.mu.Lock()
	e.assign()
	announce := map[string]*question.Countdown{}
	var due *waiting
	for _, w := range e.waiting {
		if !w.saved {
			continue
		}
		if w.question.Countdown != w.countdown() {
			announce[w.question.ID] = w.countdown()
		}
		switch {
		case w.plan == nil:
		case !w.plan.due():
			if next.IsZero() || w.plan.countdown.At.Before(next) {
				next = w.plan.countdown.At
			}
		case due == nil && !e.queue.InDialog(w.question.ID):
			due = w
		}
	}
	notices := e.notices
	e.notices = nil
	e.mu.Unlock()

	for _, notice := range notices {
		e.notice(notice[0], notice[1])
	}
	for id, countdown := range announce {
		e.queue.SetCountdown(id, countdown)
	}
	// A daemon that is going down lets go of dialogs that are still open.
	if due != nil && ctx.Err() == nil {
		e.fire(due)
		e.wake()
	}
	return next
}
