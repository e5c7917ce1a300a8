package autoreply

import (
	"maps"
	"slices"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	spinCount  = 25
	spinWindow = time.Minute
	// forgetShim bounds the memory of shims that have ended.
	forgetShim = 48 * time.Hour
)

// waiting is an open question that rules apply to.
type waiting struct {
	question *question.Question
	plan     *plan
	// saved is false between Plan and the queue's write.
	saved bool
	// stopped: a human began to reply.
	stopped bool
	// timed: its dialog may be counting down to a plan that a restart or a pause has taken.
	timed bool
}

// plan is one rule, reserved for one question.
type plan struct {
	choice
	countdown *question.Countdown
	// shown: a dialog displayed the rule, so it stands whatever happens to the files.
	shown  bool
	firing bool
}

type choice struct {
	rule
	oneShot bool
	// turn counts a shim's loop rules from its last human answer.
	turn int
}

func (p *plan) due() bool { return !time.Now().Before(p.countdown.At) }

func (w *waiting) countdown() *question.Countdown {
	if w.plan == nil {
		return nil
	}
	return w.plan.countdown
}

// shim is one agent's place in the loop.
type shim struct {
	// turn is the first that has not fired; ahead holds later ones that overtook it.
	turn     int
	ahead    map[int]bool
	fired    []time.Time
	spinning bool
}

func (s *shim) startOver() { s.turn, s.ahead = 0, map[int]bool{} }

func applies(q *question.Question) bool { return q.Source == question.Blocking && !q.Remote }

func typed(q *question.Question) bool { return q.Draft.Text != "" || !q.Draft.Empty() }

func (e *Engine) find(id string) *waiting {
	if at := slices.IndexFunc(e.waiting, func(w *waiting) bool { return w.question.ID == id }); at >= 0 {
		return e.waiting[at]
	}
	return nil
}

// Plan is the queue's Countdown hook: it reserves a rule for a question whose agent has just called.
func (e *Engine) Plan(asked *question.Question) *question.Countdown {
	if !applies(asked) {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refresh()
	var mine *waiting
	for _, w := range e.waiting {
		if w.question.ID == asked.ID {
			mine = w
		} else if asked.Conversation != "" && w.question.Conversation == asked.Conversation && w.question.Thread() == asked.Thread() {
			w.stopped = true // about to be superseded, so its rule passes on
		}
	}
	if mine == nil {
		mine = &waiting{}
		e.waiting = append(e.waiting, mine)
	}
	mine.question = new(*asked) // a copy, because the queue has yet to fill it in
	e.assign()
	return mine.countdown()
}

// Observe is the queue's hook for saved changes.
func (e *Engine) Observe(before, after *question.Question) {
	if !applies(after) || (before != nil && !before.Open()) {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	w := e.find(after.ID)
	if w != nil {
		w.question, w.saved = after, true
		w.stopped = w.stopped || typed(after)
	}
	if after.Open() {
		return
	}
	switch after.Outcome.Status {
	case question.AutoReplied:
		if w != nil && w.plan != nil {
			e.count(after, w.plan.choice)
		}
	case question.Answered, question.Finished:
		if s := e.shims[after.Asker]; s != nil && s.spinning {
			e.changed.Fire()
		}
		delete(e.shims, after.Asker)
	}
	if w != nil && (w.plan == nil || !w.plan.firing) {
		e.drop(w)
	}
}

func (e *Engine) drop(gone *waiting) {
	e.waiting = slices.DeleteFunc(e.waiting, func(w *waiting) bool { return w == gone })
}

// count moves a shim on in the loop, and pauses one that is spinning.
func (e *Engine) count(replied *question.Question, used choice) {
	s, now := e.shims[replied.Asker], time.Now()
	if s == nil {
		maps.DeleteFunc(e.shims, func(_ string, old *shim) bool { return now.Sub(old.fired[len(old.fired)-1]) > forgetShim })
		s = &shim{ahead: map[int]bool{}}
		e.shims[replied.Asker] = s
	}
	if !used.oneShot {
		s.ahead[used.turn] = true
		for ; s.ahead[s.turn]; s.turn++ {
			delete(s.ahead, s.turn)
		}
	}
	s.fired = append(slices.DeleteFunc(s.fired, func(at time.Time) bool { return now.Sub(at) > spinWindow }), now)
	if len(s.fired) >= spinCount {
		s.spinning = true
		e.notices = append(e.notices, [2]string{
			i18n.T("autoreply.spinning_title"), i18n.T("autoreply.spinning", "origin", replied.Origin(), "n", spinCount),
		})
		e.changed.Fire()
	}
}

// eligible leaves out a question whose agent has gone: a rule would be wasted on it.
func (e *Engine) eligible(w *waiting) bool {
	s, agent := e.shims[w.question.Asker], w.question.Agent
	neverSaved := !w.saved && time.Since(w.question.AskedAt) > spinWindow
	return !e.paused && !w.stopped && !neverSaved && (s == nil || !s.spinning) &&
		(agent == question.Attending || agent == question.Parked)
}

// assign deals the rules out to the waiting questions, oldest first. One whose rule
// stays the same keeps its countdown; a new rule gives the human its full time.
func (e *Engine) assign() {
	deck := e.newDeck()
	var free []*waiting
	for _, w := range e.waiting {
		switch {
		case w.plan != nil && w.plan.firing:
			deck.reserve(w)
		case !e.eligible(w) || (w.plan == nil && deck.empty()):
			w.plan = nil
		case w.saved && (w.plan != nil || !w.timed) && e.queue.InDialog(w.question.ID):
			if w.plan != nil {
				w.plan.shown, w.timed = true, true
				deck.reserve(w)
			}
		case w.plan != nil && w.plan.shown && w.plan.due():
			deck.reserve(w)
		default:
			free = append(free, w)
		}
	}
	for _, w := range free {
		next, found := deck.draw(w.question.Asker)
		switch {
		case !found:
			w.plan = nil
		case w.plan != nil && w.plan.rule == next.rule:
			w.plan.choice, w.plan.shown = next, false
		default:
			at := time.Now().Add(next.delay)
			w.plan = &plan{choice: next, countdown: &question.Countdown{Text: next.text, At: at, Instant: next.delay == 0}}
		}
	}
}

// deck holds the rules that one round of assign has yet to give out.
type deck struct {
	oneShots []rule
	loop     []rule
	shims    map[string]*shim
	reserved map[rule]int
	taken    map[shimTurn]bool
	next     map[string]int
}

type shimTurn struct {
	asker string
	turn  int
}

func (e *Engine) newDeck() *deck {
	d := &deck{loop: e.loop.rules, shims: e.shims, reserved: map[rule]int{}, taken: map[shimTurn]bool{}, next: map[string]int{}}
	if e.stuck == nil {
		d.oneShots = e.oneShot.rules
	}
	return d
}

func (d *deck) empty() bool { return len(d.oneShots) == 0 && len(d.loop) == 0 }

func (d *deck) reserve(w *waiting) {
	if w.plan.oneShot {
		d.reserved[w.plan.rule]++
	} else {
		d.taken[shimTurn{w.question.Asker, w.plan.turn}] = true
	}
}

func (d *deck) draw(asker string) (choice, bool) {
	for len(d.oneShots) > 0 {
		first := d.oneShots[0]
		d.oneShots = d.oneShots[1:]
		if d.reserved[first] == 0 {
			return choice{rule: first, oneShot: true}, true
		}
		d.reserved[first]--
	}
	if len(d.loop) == 0 {
		return choice{}, false
	}
	s := d.shims[asker]
	if s == nil {
		s = &shim{}
	}
	turn := max(s.turn, d.next[asker])
	for s.ahead[turn] || d.taken[shimTurn{asker, turn}] {
		turn++
	}
	d.next[asker] = turn + 1
	return choice{rule: d.loop[turn%len(d.loop)], turn: turn}, true
}
