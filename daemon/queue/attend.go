package queue

import (
	"context"
	"time"

	"traybridge/internal/question"
)

// betweenWaits is how long a model may take to call again and still count as waiting.
const betweenWaits = 2 * time.Minute

// Wait returns the question once it has ended, or after limit while it is still
// open; a limit of 0 only looks. When ctx ends first, the agent counts as gone.
func (q *Queue) Wait(ctx context.Context, id string, limit time.Duration) (*question.Question, error) {
	e := q.adjust(id, func(e *entry) { e.waiters++ })
	if e == nil {
		return q.Get(id)
	}
	q.setAttendance(id, question.Attending)
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-e.ended:
	case <-timer.C:
	case <-ctx.Done():
	}

	q.mu.Lock()
	e.waiters--
	e.expectedUntil = time.Now().Add(betweenWaits)
	latest := e.question
	e.collected = !latest.Open()
	q.schedule()
	q.mu.Unlock()
	if err := ctx.Err(); err != nil {
		q.Cancel(id)
		return nil, err
	}
	if !latest.Open() || limit == 0 {
		return latest, nil
	}
	err := q.commit(tryToSave, func(b *batch) (err error) {
		if latest, err = b.get(id); err == nil && latest.Open() {
			latest = b.edit(latest, func(open *question.Question) { open.Waits++ })
		}
		return err
	})
	return latest, err
}

// Poll notes that the asker looked in, and will again after interval.
func (q *Queue) Poll(id string, interval time.Duration) {
	q.adjust(id, func(e *entry) { e.expectedUntil = time.Now().Add(interval + betweenWaits) })
	if live := q.live(id); live != nil && live.Agent != question.Attending {
		q.setAttendance(id, question.Attending)
	}
}

// Park notes that the agent was told to end its turn and collect later.
func (q *Queue) Park(id string) { q.setAttendance(id, question.Parked) }

// Cancel notes that the agent gave up on its call.
func (q *Queue) Cancel(id string) { q.setAttendance(id, question.Gone) }

func (q *Queue) setAttendance(id string, attendance question.Attendance) {
	_ = q.commit(tryToSave, func(b *batch) error {
		current, err := b.get(id)
		if err != nil || current.Agent == attendance || (attendance != question.Attending && q.inCall(id)) {
			return err
		}
		b.edit(current, func(edited *question.Question) {
			edited.Agent, edited.AgentSince = attendance, time.Now()
			// In the same step, or a pop-up could open first and never count down.
			if plan := q.hooks.Countdown; plan != nil && attendance == question.Attending && edited.Open() && edited.Draft.Empty() {
				edited.Countdown = plan(edited)
			}
		})
		return nil
	})
}

func (q *Queue) inCall(id string) (waiting bool) {
	q.adjust(id, func(e *entry) { waiting = e.waiters > 0 })
	return waiting
}

// AskerLeft notes that a shim or script has ended.
func (q *Queue) AskerLeft(asker string) {
	_ = q.commit(tryToSave, func(b *batch) error {
		for _, current := range b.matching(func(live *question.Question) bool {
			return live.Asker == asker && live.Source != question.Polled
		}) {
			if !q.inCall(current.ID) {
				b.edit(current, disconnect)
			}
		}
		return nil
	})
}

// disconnect marks the asker as away. One that was given the id may collect from
// another shim, so its question is not abandoned.
func disconnect(orphan *question.Question) {
	switch {
	case orphan.Agent == question.Gone:
	case orphan.Waits > 0:
		orphan.Agent, orphan.AgentSince = question.Left, time.Now()
	default:
		orphan.Agent, orphan.AgentSince = question.Gone, time.Now()
	}
}

// HandOver notes that the outcome was written to the agent.
func (q *Queue) HandOver(id string) {
	_ = q.commit(tryToSave, func(b *batch) error {
		ended, err := b.get(id)
		if err == nil && !ended.Open() && !ended.HandedOver {
			b.edit(ended, func(ended *question.Question) { ended.HandedOver = true })
		}
		return err
	})
}

// AwaitDelivery waits, for at most limit, until no outcome is on its way to a call
// that was waiting for it: of one question, or of any for an empty id.
func (q *Queue) AwaitDelivery(id string, limit time.Duration) {
	giveUp := time.After(limit)
	for changed := q.Changed(); q.delivering(id); changed = q.Changed() {
		select {
		case <-changed:
		case <-giveUp:
			return
		}
	}
}

func (q *Queue) delivering(only string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for id, e := range q.entries {
		if (only == "" || id == only) && !e.question.Open() && (e.waiters > 0 || e.collected) {
			return true
		}
	}
	return false
}

// HoldForDialog keeps a question from being abandoned or auto-replied while a
// native dialog shows it, since that may hold typed words. Call release once.
func (q *Queue) HoldForDialog(id string) (release func()) {
	q.adjust(id, func(e *entry) { e.dialogs++ })
	return func() {
		q.adjust(id, func(e *entry) {
			e.dialogs--
			q.schedule()
		})
		q.changed.Fire()
	}
}

// InDialog reports whether HoldForDialog holds the question.
func (q *Queue) InDialog(id string) (held bool) {
	q.adjust(id, func(e *entry) { held = e.dialogs > 0 })
	return held
}
