// Package popup decides which question comes up, on which surface, and when.
package popup

import (
	"context"
	"sync/atomic"
	"time"

	"traybridge/config"
	"traybridge/internal/question"
	"traybridge/internal/wake"
)

// Queue is what pop-ups need of the queue.
type Queue interface {
	Changed() <-chan struct{}
	Open() []*question.Question
	Get(id string) (*question.Question, error)
	Answer(id string, reply question.Reply) (*question.Question, error)
	Finish(id string, unsent question.Reply) (*question.Question, error)
	Dismiss(id string, unsent question.Reply) (*question.Question, error)
	EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error)
	HoldForDialog(id string) (release func())
}

// Settings are the live settings.
type Settings interface {
	Get() *config.Settings
	Changed() <-chan struct{}
}

// Inbox is the other surface. Show is for a question that the human asked to see,
// Offer for one that comes up by itself; both may take long.
type Inbox interface {
	Changed() <-chan struct{}
	Focused() bool
	CanOpen() bool
	Show(id string) error
	Offer(id string) error
}

// Parts are the rest of the daemon, as pop-ups see it.
type Parts struct {
	Queue    Queue
	Settings Settings
	Inbox    Inbox
	// HasLogs reports whether command output would go with an answer.
	HasLogs func(*question.Question) bool
	// StopCountdown keeps auto-replies off a question.
	StopCountdown func(id string) error
	// Notice tells the human something, and does not block. fixed says it without an agent's words.
	Notice func(title, body, fixed string)
	// Icon returns a PNG file for a custom icon, or for the default one.
	Icon func(custom string) string
	// Journals is the folder through which dialogs outlive the daemon.
	Journals string
}

// Popups is safe for concurrent use.
type Popups struct {
	parts   Parts
	screen  screen
	started time.Time
	paused  atomic.Bool
	changed wake.Signal
	tasks   chan func()
	stopped chan struct{}

	// The rest belongs to Run's goroutine.

	// shown has the dialogs on screen, by question id.
	shown map[string]*shown
	// turns go ahead of the queue: what the human asked to see, and dialogs coming back.
	turns []turn
	// passed has the questions that had their turn, and wait for the human to open them.
	passed map[string]reason
	// refused has words that the queue could not save, until it can.
	refused map[string]*refusal
	// inboxComing counts the calls that are bringing up the inbox.
	inboxComing int
	notBefore   time.Time
	// appearing is closed once the latest dialog is up and drawn.
	appearing chan struct{}
}

type reason int

const (
	seen       reason = iota + 1 // put off with Later, or shown in the inbox
	unshowable                   // worth another try when the desktop changes
)

// New takes over the dialogs that the last daemon left on screen, so call it before
// anything can end their questions. Nothing new comes up until Run.
func New(parts Parts) *Popups { return newOn(realScreen{parts.Journals}, parts) }

func newOn(screen screen, parts Parts) *Popups {
	p := &Popups{
		parts: parts, screen: screen, started: time.Now(), tasks: make(chan func(), 16), stopped: make(chan struct{}),
		shown: map[string]*shown{}, passed: map[string]reason{}, refused: map[string]*refusal{},
	}
	p.adoptOrphans()
	return p
}

// Run shows questions until ctx ends. Dialogs of open questions stay for the next daemon.
func (p *Popups) Run(ctx context.Context) {
	defer close(p.stopped)
	for ctx.Err() == nil {
		queue, settings, inbox := p.parts.Queue.Changed(), p.parts.Settings.Changed(), p.parts.Inbox.Changed()
		desktop, paused := p.screen.changed(), p.changed.Next()
		var due <-chan time.Time
		if wait := p.advance(); wait > 0 {
			due = time.After(wait)
		}
		select {
		case task := <-p.tasks:
			task()
		case <-queue:
		case <-settings:
		case <-inbox:
		case <-desktop:
		case <-paused:
		case <-due:
		case <-ctx.Done():
		}
		select {
		case <-desktop:
			p.retryUnshowable()
		default:
		}
	}
	p.closeEnded()
}

// do runs a task in Run's goroutine, unless that has ended.
func (p *Popups) do(task func()) {
	select {
	case p.tasks <- task:
	case <-p.stopped:
	}
}

// Open brings up a question at the human's request, whatever else waits or is paused.
func (p *Popups) Open(id string) {
	go p.do(func() {
		if dialog := p.shown[id]; dialog != nil && !dialog.closing {
			dialog.touched = true
			if dialog.handle != nil { // on macOS, the search for a title would go through the browser
				p.screen.raise(dialog.title)
			}
			return
		}
		p.turns = append(p.turns, turn{id: id, requested: true, atOnce: true})
	})
}

// Paused reports whether questions are kept from coming up by themselves.
func (p *Popups) Paused() bool { return p.paused.Load() }

// SetPaused lasts until the daemon ends. A dialog that is open stays.
func (p *Popups) SetPaused(paused bool) {
	p.paused.Store(paused)
	p.changed.Fire()
}

// Changed returns a channel that the next SetPaused closes.
func (p *Popups) Changed() <-chan struct{} { return p.changed.Next() }

// Yield returns once a dialog that is due has appeared, or after a moment. The tray
// and notifications call it first, so that they do not slow the dialog down.
func (p *Popups) Yield() {
	limit := time.After(300 * time.Millisecond)
	latest := make(chan chan struct{}, 1)
	select {
	case p.tasks <- func() { p.advance(); latest <- p.appearing }:
	case <-limit:
		return
	}
	select {
	case appearing := <-latest:
		if appearing != nil {
			select {
			case <-appearing:
			case <-limit:
			}
		}
	case <-limit:
	case <-p.stopped:
	}
}
