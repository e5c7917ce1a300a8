package popup

import (
	"maps"
	"slices"
	"time"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

const (
	// typingPause is how long the human must have been still, so that a pop-up does
	// not catch keys meant for the editor.
	typingPause = time.Second
	// shortestCountdown is the least time that is worth a dialog before an auto-reply.
	shortestCountdown = 500 * time.Millisecond
)

// turn is one question coming up.
type turn struct {
	id string
	// requested is set when the human asked to see the question.
	requested bool
	// atOnce does without the pause in typing.
	atOnce bool
	// native is set for a dialog that comes back, or stands in for the inbox.
	native bool
	// inbox is set when the human chose it.
	inbox bool
	// noInbox is set once the inbox has failed.
	noInbox bool
	// words is the reply box that follows a checklist, with that list's ticks.
	words  bool
	ticked []int
	// note says why the dialog is back.
	note func(i18n.Language) string
	// release ends the hold of the dialog before, which lasts until the next has its own.
	release func()
}

func (t turn) done() {
	if t.release != nil {
		t.release()
	}
}

// advance does whatever is due, and returns how soon to look again without a change.
func (p *Popups) advance() (wait time.Duration) {
	open := p.parts.Queue.Open()
	p.forgetEnded(open)
	if p.parts.Settings.Get().Popup != config.PopupNative && p.parts.Inbox.Focused() {
		for _, asked := range open {
			if asked.Announced() && p.shown[asked.ID] == nil {
				p.passed[asked.ID] = seen
			}
		}
	}
	recheck := p.review(open)
	for {
		next, wait := p.next(open)
		if next == nil {
			return sooner(wait, recheck)
		}
		p.bringUp(*next)
	}
}

// sooner takes 0 for never.
func sooner(a, b time.Duration) time.Duration {
	if a <= 0 || (b > 0 && b < a) {
		return b
	}
	return a
}

// next returns the turn that is due now, or else how long until one may be.
func (p *Popups) next(open []*question.Question) (*turn, time.Duration) {
	ready := func(t turn) bool { return p.shown[t.id] == nil }
	index := slices.IndexFunc(p.turns, func(t turn) bool { return t.atOnce && ready(t) })
	if index < 0 {
		if p.busy() {
			return nil, 0
		}
		index = slices.IndexFunc(p.turns, ready)
		oldest := p.oldestDue(open)
		if (index < 0 && oldest == nil) || !p.screen.present() {
			return nil, 0
		}
		wait := p.untilPause()
		if index < 0 && oldest.AskedAt.Before(p.started) {
			// It may be in front of the human already, in an inbox that has yet to reconnect.
			wait = max(wait, reconnectTime-time.Since(p.started))
		}
		if wait > 0 {
			return nil, wait
		}
		if index < 0 {
			return &turn{id: oldest.ID}, 0
		}
	}
	due := p.turns[index]
	p.turns = slices.Delete(p.turns, index, index+1)
	return &due, 0
}

// busy reports whether a live pop-up holds up the queue.
func (p *Popups) busy() bool {
	for _, dialog := range p.shown {
		if !dialog.stale || dialog.closing {
			return true
		}
	}
	return p.inboxComing > 0
}

func (p *Popups) oldestDue(open []*question.Question) *question.Question {
	if p.Paused() || p.parts.Settings.Get().Popup == config.PopupNever {
		return nil
	}
	for _, asked := range open {
		aboutToFire := asked.Countdown != nil && time.Until(asked.Countdown.At) < shortestCountdown
		if asked.WantsAttention() && !aboutToFire && p.passed[asked.ID] == 0 && p.shown[asked.ID] == nil {
			return asked
		}
	}
	return nil
}

func (p *Popups) untilPause() time.Duration {
	wait := time.Until(p.notBefore)
	if idle, known := p.screen.idle(); known {
		wait = max(wait, typingPause-idle)
	}
	return wait
}

func (p *Popups) retryUnshowable() {
	maps.DeleteFunc(p.passed, func(_ string, why reason) bool { return why == unshowable })
}

// forgetEnded keeps passed from growing with the history.
func (p *Popups) forgetEnded(open []*question.Question) {
	if len(p.passed) <= 2*len(open) {
		return
	}
	kept := map[string]reason{}
	for _, asked := range open {
		if why := p.passed[asked.ID]; why != 0 {
			kept[asked.ID] = why
		}
	}
	p.passed = kept
}
