package popup

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"traybridge/internal/desktop"
	"traybridge/internal/question"
)

const (
	// reconnectTime is how long an agent must be away to count as gone: across a
	// restart of the daemon, every agent is away for a moment.
	reconnectTime = 2 * time.Second
	// usualStart stands in for a dialog's time to appear, where that cannot be seen.
	usualStart = 500 * time.Millisecond
	// firstPaint is allowed for a window that has appeared to draw itself.
	firstPaint = 30 * time.Millisecond
	// slowestStart ends the watch for a window that is never seen.
	slowestStart = 20 * time.Second
)

// memo is what a dialog is for. It travels in the dialog's journal.
type memo struct {
	ID string `json:"id"`
	// Words marks the reply box that follows a checklist.
	Words bool `json:"words,omitempty"`
	// With is what the dialog said would go with the typed words.
	With question.Reply `json:"with,omitzero"`
}

// shown is a dialog on screen.
type shown struct {
	dialog
	memo
	turn turn
	// orphan is set for a dialog that an earlier daemon opened.
	orphan bool
	// appeared is when the dialog could first catch a key.
	appeared atomic.Pointer[time.Time]
	cancel   context.CancelFunc
	// over is closed once the result has been dealt with.
	over chan struct{}

	// The rest belongs to Run's goroutine.

	handle desktop.Window
	title  string
	// touched dialogs may hold typed words.
	touched bool
	// stale dialogs have no agent to answer, and do not hold up the queue.
	stale   bool
	closing bool
}

func (p *Popups) openDialog(asked *question.Question, t turn) error {
	prompt, about := p.prompt(asked, t)
	release := p.parts.Queue.HoldForDialog(asked.ID)
	opened, err := p.screen.open(prompt)
	if err != nil {
		release()
		return err
	}
	delete(p.passed, asked.ID)
	cameBack := t.native && !t.noInbox
	p.watch(&shown{dialog: opened, memo: about, turn: t, touched: t.requested || cameBack}, release)
	return nil
}

func (p *Popups) adoptOrphans() {
	for _, orphan := range slices.Backward(p.screen.orphans()) {
		var about memo
		switch {
		case json.Unmarshal([]byte(orphan.prompt.Memo), &about) != nil:
			orphan.forget()
		case p.shown[about.ID] != nil:
			// Its words were refused, and went on into the newer dialog.
			orphan.forget()
		default:
			s := &shown{dialog: orphan, memo: about, turn: turn{id: about.ID}, orphan: true, stale: !p.stillOpen(about.ID)}
			p.watch(s, p.parts.Queue.HoldForDialog(about.ID))
		}
	}
}

// watch follows a dialog until its result has been dealt with.
func (p *Popups) watch(s *shown, release func()) {
	ctx, cancel := context.WithCancel(context.Background())
	s.cancel, s.over, s.title = cancel, make(chan struct{}), s.prompt.Title
	s.appeared.Store(new(s.started.Add(usualStart)))
	appearing := make(chan struct{})
	p.shown[s.ID], p.appearing = s, appearing

	go func() {
		ctx, stop := context.WithTimeout(ctx, slowestStart)
		defer stop()
		handle := s.window(ctx)
		if handle != nil && !s.orphan {
			s.appeared.Store(new(time.Now()))
		}
		time.AfterFunc(firstPaint, func() { close(appearing) })
		p.do(func() { s.handle = handle })
	}()
	go func() {
		result, err := s.wait(ctx)
		closed := ctx.Err() != nil
		cancel()
		after := p.settle(s, result, err, closed)
		close(s.over)
		p.do(func() {
			delete(p.shown, s.ID)
			p.follow(s, after, release)
		})
	}()
}

// review applies the rules for dialogs on screen, and returns how soon to look again.
func (p *Popups) review(open []*question.Question) (wait time.Duration) {
	for _, s := range p.shown {
		asked, err := p.parts.Queue.Get(s.ID)
		if err != nil || settledElsewhere(asked) {
			s.close()
			continue
		}
		stale := !asked.WantsAttention()
		if grace := reconnectTime - time.Since(asked.AgentSince); stale && asked.Open() && grace > 0 {
			stale, wait = s.stale, sooner(wait, grace)
		}
		if stale || p.language(asked) != s.prompt.Language {
			p.closeIfUntouched(s)
		}
		if stale && !s.stale && !s.closing && !s.turn.requested {
			p.reportStale(asked, s.prompt.Language)
		}
		s.stale = stale
		p.retitle(s, asked, open)
	}
	return wait
}

// settledElsewhere reports whether a human or a rule ended the question, rather than its agent or the clock.
func settledElsewhere(asked *question.Question) bool {
	return !asked.Open() && !slices.Contains([]question.Status{question.Expired, question.Superseded, question.Abandoned}, asked.Outcome.Status)
}

func (p *Popups) retitle(s *shown, asked *question.Question, open []*question.Question) {
	if s.handle == nil || s.closing {
		return
	}
	current := title(asked, open, s.prompt.Language)
	if s.stale {
		current += " — " + staleNote(asked, asked.Client, s.prompt.Language)
	}
	if current != s.title {
		s.title = current
		s.handle.SetTitle(current)
	}
}

// closeIfUntouched closes a dialog only when there has been no input at all since it opened.
func (p *Popups) closeIfUntouched(s *shown) {
	if s.touched || s.closing {
		return
	}
	age := time.Since(s.started)
	if idle, known := p.screen.idle(); known && idle >= age {
		s.close()
	} else {
		s.touched = true
	}
}

func (s *shown) close() {
	s.closing = true
	s.cancel()
}

// closeEnded is for the daemon's end: quitting dismisses every question, a restart none.
func (p *Popups) closeEnded() {
	for _, s := range p.shown {
		if asked, err := p.parts.Queue.Get(s.ID); err == nil && settledElsewhere(asked) {
			s.close()
		}
	}
	for _, s := range p.shown {
		if s.closing {
			<-s.over
		}
	}
}
