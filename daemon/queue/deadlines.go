package queue

import (
	"time"

	"traybridge/internal/question"
)

const (
	abandonAfter = 10 * time.Minute
	// retrySave spaces out sweeps while the disk refuses them.
	retrySave = 30 * time.Second
	// takeOver lets a new daemon find its predecessor's dialogs before it abandons their questions.
	takeOver = 5 * time.Second
)

// resumeClocks puts a stored question back on the monotonic clock, which all deadlines
// follow. By the wall clock, a night's sleep or a corrected date would end a question
// at the human's first key.
func resumeClocks(loaded *question.Question) {
	now := time.Now()
	loaded.AskedAt, loaded.ExpiresAt = now.Add(loaded.AskedAt.Sub(now)), now.Add(loaded.ExpiresAt.Sub(now))
	loaded.AgentSince = now.Add(max(loaded.AgentSince.Sub(now), takeOver-abandonAfter))
}

// deadline returns when the entry next changes by itself, and how.
func (e *entry) deadline() (at time.Time, change func(*question.Question)) {
	consider := func(applies bool, when time.Time, what func(*question.Question)) {
		if applies && (change == nil || when.Before(at)) {
			at, change = when, what
		}
	}
	current := e.question
	consider(current.Open(), current.ExpiresAt, expire)
	consider(current.Open() && current.Agent == question.Gone && current.Draft.Empty() && e.dialogs == 0,
		current.AgentSince.Add(abandonAfter), abandon)
	consider(current.AgentWaiting() && e.waiters == 0, e.expectedUntil, park)
	return at, change
}

func expire(open *question.Question)  { end(open, question.Expired) }
func abandon(open *question.Question) { end(open, question.Abandoned) }
func park(live *question.Question)    { live.Agent, live.AgentSince = question.Parked, time.Now() }

// schedule sets the one timer to the earliest deadline; an empty queue has none. q.mu is held.
func (q *Queue) schedule() { q.scheduleAfter(0) }

func (q *Queue) scheduleAfter(atLeast time.Duration) {
	if q.timer != nil {
		q.timer.Stop()
	}
	var earliest time.Time
	for _, e := range q.entries {
		if at, change := e.deadline(); change != nil && (earliest.IsZero() || at.Before(earliest)) {
			earliest = at
		}
	}
	if !earliest.IsZero() && !q.closed {
		q.timer = time.AfterFunc(max(time.Until(earliest), atLeast), q.sweep)
	}
}

func (q *Queue) sweep() {
	err := q.commit(mustSave, func(b *batch) error {
		q.mu.Lock()
		defer q.mu.Unlock()
		for id, e := range q.entries {
			if at, change := e.deadline(); change != nil && !at.After(time.Now()) && b.staged[id] == nil {
				b.edit(e.question, change)
			}
		}
		return nil
	})
	q.mu.Lock()
	defer q.mu.Unlock()
	if err != nil {
		q.scheduleAfter(retrySave)
	} else {
		q.schedule()
	}
}
