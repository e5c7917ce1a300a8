package push

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"traybridge/config"
	"traybridge/internal/question"
)

const (
	// Pushover asks for five seconds before a retry; ntfy refills one request in that time.
	firstBackoff = 5 * time.Second
	maxBackoff   = 5 * time.Minute
	// The pace stays inside ntfy's default allowance of 60 at once, with room for the user's other senders.
	paceBurst = 40
	paceEvery = 5 * time.Second
)

// courier delivers to one service, one message at a time, so that a service that
// is down holds up neither the queue nor the other service.
type courier struct {
	pusher *Pusher
	pick   func(*config.Settings) service
	pace   *rate.Limiter
	sent   ledger

	// sending keeps a test and a delivery from overlapping.
	sending sync.Mutex

	mu     sync.Mutex
	health health
}

// health is what is known of one set of a service's settings.
type health struct {
	of        service
	problem   error
	failures  int
	holdUntil time.Time
	// refusing: trying again would not cure the problem.
	refusing bool
	// refused holds the questions that must not be offered again.
	refused map[string]bool
}

// run takes a second context for sends, which may outlast the first by a moment.
func (c *courier) run(ctx, sends context.Context) {
	p := c.pusher
	for ctx.Err() == nil {
		settingsChanged, healthChanged := p.parts.Settings.Changed(), p.changed.Next()
		var queueChanged, desktopChanged <-chan struct{}
		var due <-chan time.Time
		settings := p.parts.Settings.Get()
		var next *question.Question
		if to := c.pick(settings); to.configured() {
			queueChanged, desktopChanged = p.parts.Queue.Changed(), p.parts.Desktop.Changed()
			var at time.Time
			if next, at = c.next(to, settings.Push.After); next != nil {
				due = time.After(time.Until(at))
			}
		}
		select {
		case <-ctx.Done():
		case <-due:
			c.deliver(sends, next.ID)
		case <-settingsChanged:
		case <-healthChanged:
		case <-queueChanged:
		case <-desktopChanged:
		}
	}
}

// next returns the question that is due first, and when it may be sent.
func (c *courier) next(to service, after time.Duration) (first *question.Question, at time.Time) {
	if !c.pusher.parts.Desktop.Present() {
		after = 0
	}
	known := c.healthOf(to)
	for _, open := range c.pusher.parts.Queue.Open() {
		if !open.WantsAttention() || known.refused[open.ID] || c.sent.has(open.ID) {
			continue
		}
		due := open.AskedAt
		if open.Source != question.Polled {
			due = due.Add(after)
		}
		if first == nil || due.Before(at) {
			first, at = open, due
		}
	}
	paced := time.Now().Add(time.Duration((1 - c.pace.Tokens()) * float64(paceEvery)))
	return first, latest(at, latest(paced, known.holdUntil))
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (c *courier) deliver(ctx context.Context, id string) {
	c.sending.Lock()
	defer c.sending.Unlock()
	parts := c.pusher.parts
	settings := parts.Settings.Get()
	to := c.pick(settings)
	asked, err := parts.Queue.Get(id)
	if err != nil || !asked.WantsAttention() || !to.configured() {
		return
	}
	c.pace.Reserve()
	language := settings.For(asked.LocalProject()).Lang()
	failed := send(ctx, c.pusher.client, to, messageFor(asked, parts.Link(asked), language))
	switch {
	case failed == nil:
		c.sent.add(id, parts.Queue.Open())
	case ctx.Err() != nil:
		return
	default:
		slog.Warn("push failed", "service", to.name(), "question", id, "error", failed.err)
	}
	if news := c.record(to, id, failed); news {
		parts.Notice(settings.Lang().T("push.failed"), settings.Lang().Describe(failed.err))
	}
}

// record reports whether a failure is news to the user. Every failure holds the
// service back, a refusal too: Pushover blocks an address that keeps sending bad requests.
func (c *courier) record(to service, id string, failed *failure) (news bool) {
	defer c.pusher.changed.Fire()
	next := c.healthOf(to)
	c.mu.Lock()
	defer c.mu.Unlock()
	if failed == nil {
		c.health = health{of: to, refused: next.refused}
		return false
	}
	backoff := min(firstBackoff<<min(next.failures, 10), maxBackoff)
	next.holdUntil = latest(time.Now().Add(backoff), failed.notBefore)
	next.failures++
	isTest := id == ""
	if believed := !failed.doubtful || next.failures > 1 || isTest; believed {
		news, next.problem, next.refusing = next.problem == nil, failed.err, !failed.temporary
		if !failed.temporary && !isTest {
			next.refused = c.stillOpen(next.refused, id)
		}
	}
	c.health = next
	return news
}

// stillOpen returns a new set: the open questions among refused, and id.
func (c *courier) stillOpen(refused map[string]bool, id string) map[string]bool {
	kept := map[string]bool{id: true}
	for _, open := range c.pusher.parts.Queue.Open() {
		if refused[open.ID] {
			kept[open.ID] = true
		}
	}
	return kept
}

// healthOf starts afresh when the settings have changed.
func (c *courier) healthOf(to service) health {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.health.of != to {
		return health{of: to}
	}
	return c.health
}
