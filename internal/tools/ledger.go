package tools

import (
	"context"
	"slices"
	"sync"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// How long an identical call counts as a retry.
const (
	retryAfterCancel  = 10 * time.Minute
	retryAfterWaiting = time.Minute
)

// ledger remembers recent calls, so that a model which repeats its arguments, rather
// than naming the id, carries on with the same question. It lives with the asker
// and so outlasts the daemon.
type ledger struct {
	mu       sync.Mutex
	attempts []*attempt
}

type attempt struct {
	asker, id, fingerprint string
	// call is nil once the call has returned; until is set then.
	call  context.Context
	until time.Time
}

// waiting is false from the moment of a cancel, as its retry may be the very next line.
func (a *attempt) waiting() bool { return a.call != nil && a.call.Err() == nil }

// begin records a call. Its attempt is on namedID if that is set, else on the
// question that it retries, else on freshID.
func (l *ledger) begin(call context.Context, asker, namedID, freshID, fingerprint string) (*attempt, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	l.attempts = slices.DeleteFunc(l.attempts, func(a *attempt) bool { return a.call == nil && now.After(a.until) })
	waitedOn, waiting := map[string]bool{}, 0
	for _, a := range l.attempts {
		if a.asker == asker && a.waiting() {
			waitedOn[a.id] = true
			waiting++
		}
	}
	if waiting >= question.MaxCalls {
		return nil, i18n.NewError("limit.calls", "limit", question.MaxCalls)
	}

	begun := &attempt{asker: asker, id: freshID, fingerprint: fingerprint, call: call}
	if namedID != "" {
		begun.id, begun.fingerprint = namedID, ""
	}
	earlier := slices.IndexFunc(l.attempts, func(a *attempt) bool {
		return a.asker == asker && (a.id == namedID || (begun.fingerprint != "" && a.fingerprint == fingerprint && !waitedOn[a.id]))
	})
	if earlier >= 0 {
		begun.id, begun.fingerprint = l.attempts[earlier].id, l.attempts[earlier].fingerprint
		l.forget(begun.id)
	}
	l.attempts = append(l.attempts, begun)
	return begun, nil
}

// redirect moves a call to a new question.
func (l *ledger) redirect(a *attempt, id, fingerprint string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a.id, a.fingerprint = id, fingerprint
}

// end records how a call returned.
func (l *ledger) end(a *attempt, written, questionEnded bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a.call, a.until = nil, time.Now().Add(retryAfterWaiting)
	switch {
	case !written:
		a.until = time.Now().Add(retryAfterCancel)
	case questionEnded:
		l.forget(a.id)
	}
}

func (l *ledger) forget(id string) {
	l.attempts = slices.DeleteFunc(l.attempts, func(a *attempt) bool { return a.id == id && !a.waiting() })
}
