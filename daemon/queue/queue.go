// Package queue alone changes a question's state. Askers put questions and wait;
// surfaces watch, read snapshots, and offer replies by id.
package queue

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/wake"
)

// Store keeps questions across restarts.
type Store interface {
	OpenQuestions() ([]*question.Question, error)
	// Get returns nil for an unknown id.
	Get(id string) (*question.Question, error)
	// Save writes all of the questions durably, or none.
	Save(questions []*question.Question) error
	// ClearHistory leaves no trace of any ended question.
	ClearHistory() error
}

// Hooks let other parts take part in a question's life. Each is optional. They
// run while changes wait, so they must be quick and must not change the queue.
type Hooks struct {
	// Countdown plans an auto-reply before any surface sees a new question, or one whose agent is back.
	Countdown func(*question.Question) *question.Countdown
	// Logs returns the command output that goes with a local human's answer.
	Logs func(*question.Question) string
	// Observe sees every change, in order, once it is saved. before is nil for a new question.
	Observe func(before, after *question.Question)
}

// entry is a question that is open, or ended with its agent still expected.
type entry struct {
	question *question.Question
	ended    chan struct{}
	waiters  int
	dialogs  int
	// collected: a call has taken the outcome, and has yet to say that it was written.
	collected bool
	// erased: the history was cleared after it ended, so it is never saved again.
	erased bool
	// expectedUntil is when an asker between two calls stops counting as waiting.
	expectedUntil time.Time
}

// Queue is safe for concurrent use.
type Queue struct {
	store   Store
	hooks   Hooks
	changed wake.Signal

	// writer is held while changes are applied and saved; mu only for moments.
	writer sync.Mutex

	mu      sync.Mutex
	entries map[string]*entry
	open    []*question.Question // oldest first; nil when out of date
	pending []*operation
	timer   *time.Timer
	closed  bool
}

// New loads the questions that were open when the daemon last ran.
func New(store Store, hooks Hooks) (*Queue, error) {
	questions, err := store.OpenQuestions()
	if err != nil {
		return nil, err
	}
	q := &Queue{store: store, hooks: hooks, entries: map[string]*entry{}}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, loaded := range questions {
		resumeClocks(loaded)
		if loaded.Source != question.Polled {
			// A shim that is still there calls again at once.
			disconnect(loaded)
		}
		q.entries[loaded.ID] = newEntry(loaded)
	}
	q.schedule()
	return q, nil
}

func newEntry(held *question.Question) *entry {
	return &entry{question: held, ended: make(chan struct{}), expectedUntil: time.Now().Add(betweenWaits)}
}

// Close refuses further changes, leaving open questions as they are for the next daemon.
func (q *Queue) Close() {
	q.writer.Lock()
	defer q.writer.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.schedule()
}

// Changed returns a channel that the next change closes. Take it before reading.
func (q *Queue) Changed() <-chan struct{} { return q.changed.Next() }

// Open returns the open questions, oldest first. Callers must not change the slice.
func (q *Queue) Open() []*question.Question {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == nil {
		q.open = make([]*question.Question, 0, len(q.entries))
		for _, e := range q.entries {
			if e.question.Open() {
				q.open = append(q.open, e.question)
			}
		}
		slices.SortFunc(q.open, func(a, b *question.Question) int {
			return cmp.Or(a.AskedAt.Compare(b.AskedAt), cmp.Compare(a.ID, b.ID))
		})
	}
	return q.open
}

// Get returns a question, open or ended.
func (q *Queue) Get(id string) (*question.Question, error) {
	if live := q.live(id); live != nil {
		return live, nil
	}
	stored, err := q.store.Get(id)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		return nil, errUnknown(id)
	}
	return q.Current(stored), nil
}

// Current brings a question read from the history up to date: only the queue
// knows whether its agent is still there.
func (q *Queue) Current(stored *question.Question) *question.Question {
	if live := q.live(stored.ID); live != nil {
		return live
	}
	if stored.Agent == question.Attending {
		stored.Agent = question.Left
	}
	return stored
}

func (q *Queue) live(id string) *question.Question {
	q.mu.Lock()
	defer q.mu.Unlock()
	if e := q.entries[id]; e != nil {
		return e.question
	}
	return nil
}

// adjust changes what is known of a live question beside its snapshot.
func (q *Queue) adjust(id string, change func(*entry)) *entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := q.entries[id]
	if e != nil {
		change(e)
	}
	return e
}

// ClearHistory erases the ended questions. An outcome on its way to an agent that is
// between two calls still arrives, from memory alone.
func (q *Queue) ClearHistory() error {
	// No change may be under way, or saving it would bring a question back.
	q.writer.Lock()
	defer q.writer.Unlock()
	if err := q.store.ClearHistory(); err != nil {
		return err
	}
	defer q.changed.Fire()
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.entries {
		e.erased = !e.question.Open()
	}
	return nil
}

func (q *Queue) erased(id string) (erased bool) {
	q.adjust(id, func(e *entry) { erased = e.erased })
	return erased
}

func errUnknown(id string) error {
	return i18n.NewError(question.ErrUnknown, "id", question.Excerpt(id, 40))
}
