package popup

import (
	"log/slog"
	"maps"
	"slices"
	"time"

	"traybridge/config"
	"traybridge/daemon/markdown"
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

// bringUp puts a question on the surface that suits it.
func (p *Popups) bringUp(t turn) {
	defer t.done()
	asked, err := p.parts.Queue.Get(t.id)
	if err != nil {
		p.passed[t.id] = unshowable
		return
	}
	if !asked.Open() && !t.inbox && !t.words && p.refused[t.id] == nil {
		p.passed[t.id] = seen // the snapshot that chose it is out of date
		return
	}
	if t.inbox || (!t.native && p.refused[t.id] == nil && p.suitsInbox(asked) && p.parts.Inbox.CanOpen()) {
		p.raiseInbox(t, true)
		return
	}
	if err := p.openDialog(asked, t); err != nil {
		p.dialogFailed(t, err)
	}
}

func (p *Popups) suitsInbox(asked *question.Question) bool {
	// Longer text is not worth converting to find that it does not fit.
	const mayFitBytes = 16 << 10
	switch p.parts.Settings.Get().Popup {
	case config.PopupNative:
		return false
	case config.PopupInbox:
		return true
	}
	return len(asked.Summary) > mayFitBytes || len(asked.Groups) > 1 || imageCount(asked) > 0 ||
		len(asked.Draft.Attachments) > 0 || !p.screen.fits(p.content(asked, turn{}, asked.Draft))
}

func imageCount(asked *question.Question) int {
	return len(asked.Images) + len(markdown.Images(asked.Summary))
}

func (p *Popups) dialogFailed(t turn, err error) {
	slog.Warn("the native dialog failed", "error", err)
	switch {
	case !p.screen.present():
		// Its turn comes again with the next desktop.
	case !t.noInbox && p.parts.Inbox.CanOpen():
		p.raiseInbox(turn{id: t.id, requested: t.requested}, false)
	default:
		p.giveUp(t, err)
	}
}

func (p *Popups) giveUp(t turn, err error) {
	p.passed[t.id] = unshowable
	if t.requested {
		p.parts.Notice(i18n.T("popup.cannot_show"), explain(i18n.Current(), err)+"\n"+i18n.T("popup.use_terminal"))
	}
}

// raiseInbox holds up the queue until the inbox is there, or has failed.
func (p *Popups) raiseInbox(t turn, dialogWorks bool) {
	raise := p.parts.Inbox.Offer
	if t.requested {
		raise = p.parts.Inbox.Show
	}
	p.inboxComing++
	go func() {
		err := raise(t.id)
		listed := []string{t.id}
		if err == nil {
			// They are in the same window, which need not come up once for each.
			for _, asked := range p.parts.Queue.Open() {
				if asked.Announced() && (!dialogWorks || p.suitsInbox(asked)) {
					listed = append(listed, asked.ID)
				}
			}
		}
		p.do(func() {
			p.inboxComing--
			switch {
			case err == nil:
				for _, id := range listed {
					p.passed[id] = seen
				}
				p.notBefore = time.Now().Add(typingPause) // time for the window to say that it has the focus
			case dialogWorks:
				slog.Warn("the inbox did not come up", "error", err)
				standIn := turn{id: t.id, requested: t.requested, atOnce: t.requested, native: true, noInbox: true}
				if t.inbox {
					standIn.note = func(language i18n.Language) string { return explain(language, err) }
				}
				p.turns = append(p.turns, standIn)
			default:
				p.giveUp(t, err)
			}
		})
	}()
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
