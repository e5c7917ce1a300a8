package popup

import (
	"log/slog"
	"time"

	"traybridge/config"
	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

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
		title, advice := i18n.T("popup.cannot_show"), i18n.T("popup.use_terminal")
		p.parts.Notice(title, i18n.Current().Describe(err)+"\n"+advice, title+"\n"+advice)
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
					standIn.note = func(language i18n.Language) string { return language.Describe(err) }
				}
				p.turns = append(p.turns, standIn)
			default:
				p.giveUp(t, err)
			}
		})
	}()
}
