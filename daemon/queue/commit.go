package queue

import (
	"log/slog"
	"slices"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// durability says what a change is worth when the disk fails.
type durability int

const (
	mustSave  durability = iota // it happens only if it is on disk
	tryToSave                   // a fact about the asker, true whether saved or not
	neverSave
)

// operation is one caller's change. apply may run twice, and refuses before it stages anything.
type operation struct {
	durability durability
	apply      func(*batch) error
	done       bool
	err        error
}

// batch stages changes that nobody sees until they are saved.
type batch struct {
	queue   *Queue
	running *operation
	staged  map[string]*question.Question
	steps   []step
	unsaved map[string]bool
	added   int
}

type step struct{ before, after *question.Question }

// commit applies changes one after another, and saves all that arrived during the
// previous write in one go: a hundred callers wait for two writes, not a hundred.
func (q *Queue) commit(durability durability, apply func(*batch) error) error {
	mine := &operation{durability: durability, apply: apply}
	q.mu.Lock()
	q.pending = append(q.pending, mine)
	q.mu.Unlock()

	q.writer.Lock()
	defer q.writer.Unlock()
	if mine.done {
		return mine.err
	}
	q.mu.Lock()
	operations, closed := q.pending, q.closed
	q.pending = nil
	q.mu.Unlock()
	if closed {
		for _, op := range operations {
			op.done, op.err = true, i18n.NewError(question.ErrClosed)
		}
		return mine.err
	}

	b := q.stage(operations)
	if err := b.save(); err != nil {
		slog.Error("cannot save", "error", err)
		b = q.stage(slices.DeleteFunc(operations, func(op *operation) bool {
			op.err = err
			return op.durability == mustSave
		}))
	}
	q.publish(b)
	return mine.err
}

func (q *Queue) stage(operations []*operation) *batch {
	b := &batch{queue: q, staged: map[string]*question.Question{}, unsaved: map[string]bool{}}
	for _, op := range operations {
		b.running = op
		op.done, op.err = true, op.apply(b)
	}
	return b
}

func (b *batch) get(id string) (*question.Question, error) {
	if staged := b.staged[id]; staged != nil {
		return staged, nil
	}
	return b.queue.Get(id)
}

// matching returns the live questions that pass the test, as staged so far.
func (b *batch) matching(test func(*question.Question) bool) []*question.Question {
	var found []*question.Question
	b.queue.mu.Lock()
	defer b.queue.mu.Unlock()
	for id, e := range b.queue.entries {
		if b.staged[id] == nil && test(e.question) {
			found = append(found, e.question)
		}
	}
	for _, staged := range b.staged {
		if test(staged) {
			found = append(found, staged)
		}
	}
	return found
}

// edit stages a changed copy of a question and returns it.
func (b *batch) edit(before *question.Question, change func(*question.Question)) *question.Question {
	after := *before
	change(&after)
	b.put(before, &after)
	return &after
}

func (b *batch) put(before, after *question.Question) {
	b.staged[after.ID] = after
	b.steps = append(b.steps, step{before, after})
	if b.running.durability != neverSave {
		b.unsaved[after.ID] = true
	}
}

func (b *batch) save() error {
	if len(b.unsaved) == 0 {
		return nil
	}
	questions := make([]*question.Question, 0, len(b.unsaved))
	for id := range b.unsaved {
		if !b.queue.erased(id) {
			questions = append(questions, b.staged[id])
		}
	}
	return b.queue.store.Save(questions)
}

func (q *Queue) publish(b *batch) {
	if len(b.steps) == 0 {
		return
	}
	q.mu.Lock()
	for _, s := range b.steps {
		q.replace(s)
	}
	q.open = nil
	q.schedule()
	q.mu.Unlock()

	if q.hooks.Observe != nil {
		for _, s := range b.steps {
			q.hooks.Observe(s.before, s.after)
		}
	}
	q.changed.Fire()
}

func (q *Queue) replace(s step) {
	id := s.after.ID
	if s.before == nil {
		q.entries[id] = newEntry(s.after)
	}
	e := q.entries[id]
	if e == nil {
		return
	}
	e.question = s.after
	if s.after.Open() {
		return
	}
	if s.before == nil || s.before.Open() {
		close(e.ended)
	}
	if !s.after.AgentWaiting() {
		delete(q.entries, id)
	}
}
