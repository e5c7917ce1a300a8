package popup

import (
	"strings"
	"time"

	"traybridge/dialogs"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// strayTime is how long after a dialog appears its keys count as meant for another window.
const strayTime = time.Second

// sequel is what follows a dialog.
type sequel struct {
	// again brings the question up once more.
	again  *turn
	putOff bool
	stray  bool
	failed error
	// refused is set when the queue could not save what the dialog held.
	refused *refusal
}

// refusal keeps words that are in no store, and the journal that has them.
type refusal struct {
	words  question.Reply
	forget func()
}

// settle gives the queue what a dialog held. It runs in the dialog's own goroutine,
// so that an answer waits for nothing else. closed says that the daemon closed the dialog.
func (p *Popups) settle(s *shown, result dialogs.Result, err error, closed bool) sequel {
	if err != nil {
		if _, unsaved := p.keepAsDraft(s, result, false); unsaved == nil || i18n.HasKey(unsaved, question.ErrEnded) {
			s.forget()
		}
		if closed || s.orphan { // an orphan ends so with its desktop, and its question takes a new turn
			return sequel{}
		}
		return sequel{failed: err}
	}

	held, finish := s.held(result)
	ends := result.Action == dialogs.Send || result.Action == dialogs.Finish || result.Action == dialogs.Closed
	stray := ends && !s.Words && result.At.Sub(*s.appeared.Load()) < strayTime
	var asked *question.Question
	switch {
	case stray || !ends:
		asked, err = p.keepAsDraft(s, result, stray)
	case result.Action == dialogs.Closed:
		asked, err = p.parts.Queue.Dismiss(s.ID, held)
	case finish:
		asked, err = p.parts.Queue.Finish(s.ID, held)
	default:
		asked, err = p.parts.Queue.Answer(s.ID, held)
	}

	switch {
	case i18n.HasKey(err, question.ErrClosed):
		return sequel{} // the next daemon reads the journal
	case i18n.HasKey(err, question.ErrEnded):
		s.forget()
		if !held.Empty() && asked.Outcome.Reply.From != question.Popup {
			p.reportTooLate(asked, s.prompt.Language)
		}
		return sequel{}
	case err != nil && !i18n.HasKey(err, question.ErrUnknown):
		return refuse(s, result, err)
	}
	s.forget()
	if err != nil || closed {
		return sequel{}
	}
	if ends && !stray {
		p.reportUncollected(asked, s.prompt.Language)
		return sequel{}
	}
	// An orphan may end before the rules have started.
	if s.prompt.Timeout > 0 && result.Action == dialogs.AddWords && !s.orphan {
		_ = p.parts.StopCountdown(s.ID) // the next dialog's hold stops the rule meanwhile
	}
	return afterDraft(s, result, stray)
}

// held returns the reply that a result stands for, and whether it finishes the task.
func (s *shown) held(result dialogs.Result) (reply question.Reply, finish bool) {
	reply = s.typed(result)
	words := strings.TrimSpace(result.Text)
	for _, quick := range s.prompt.QuickReplies {
		if quick.Label == words {
			reply.Text = quick.Text
			return reply, quick.Text == ""
		}
	}
	// Words beside Finish are an answer: the agent gets them rather than an end.
	return reply, result.Action == dialogs.Finish && words == ""
}

// typed returns what the dialog held, letter for letter.
func (s *shown) typed(result dialogs.Result) question.Reply {
	reply := s.With
	reply.Text, reply.From = result.Text, question.Popup
	if len(s.prompt.Options) > 0 {
		reply.Selected = result.Ticked
	}
	return reply
}

// keepAsDraft adds what the dialog held to the draft, which another surface may have changed meanwhile.
func (p *Popups) keepAsDraft(s *shown, result dialogs.Result, stray bool) (*question.Question, error) {
	hasWords := strings.TrimSpace(result.Text) != ""
	hasTicks := len(result.Ticked) > 0 || result.Action == dialogs.AddWords
	if !hasWords && !hasTicks {
		return nil, nil
	}
	return p.parts.Queue.EditDraft(s.ID, func(draft question.Reply) question.Reply {
		if draft.Empty() {
			draft.From = question.Popup
		}
		switch {
		case !hasWords:
		case draft.Text == s.prompt.Draft && !stray:
			draft.Text = result.Text
		default:
			draft = draft.WithWords(question.Reply{Text: result.Text})
		}
		if hasTicks {
			draft.Selected = result.Ticked
		}
		return draft
	})
}

func afterDraft(s *shown, result dialogs.Result, stray bool) sequel {
	back := turn{id: s.ID, requested: s.turn.requested, native: true}
	switch {
	case stray:
		back.note = say("popup.note.stray")
		return sequel{again: &back, stray: true}
	case result.Action == dialogs.AddWords:
		back.words, back.ticked, back.atOnce = true, result.Ticked, true
		return sequel{again: &back}
	case result.Action == dialogs.OpenInbox:
		return sequel{again: &turn{id: s.ID, requested: true, atOnce: true, inbox: true}}
	case result.Action == dialogs.Later:
		return sequel{putOff: true}
	case strings.TrimSpace(result.Text) != "" || len(result.Ticked) > 0:
		back.note = say("popup.note.auto_reply_stopped")
		return sequel{again: &back}
	}
	return sequel{} // timed out empty, so the rule fires
}

func refuse(s *shown, result dialogs.Result, err error) sequel {
	words := s.typed(result)
	note := func(language i18n.Language) string {
		return language.T("popup.note.not_saved", "cause", language.Describe(err))
	}
	back := turn{id: s.ID, requested: true, atOnce: true, native: true, note: note}
	if s.Words || result.Action == dialogs.AddWords {
		back.words, back.ticked = true, words.Selected
	}
	after := sequel{again: &back, refused: &refusal{words, s.forget}}
	if result.Action == dialogs.Later || result.Action == dialogs.Closed {
		// Coming straight back would leave no way to be rid of the dialog.
		after.again, after.putOff = nil, true
	}
	return after
}

// follow acts on a sequel, in Run's goroutine. release ends the dialog's hold on its question.
func (p *Popups) follow(s *shown, after sequel, release func()) {
	earlier := p.refused[s.ID]
	replaced := after.refused != nil && !after.refused.words.Empty()
	if earlier != nil && (replaced || !p.stillOpen(s.ID)) {
		earlier.forget()
		delete(p.refused, s.ID)
	}
	if replaced {
		p.refused[s.ID] = after.refused
	} else if after.refused != nil {
		after.refused.forget()
	}

	if _, known := p.screen.idle(); after.stray && !known {
		p.notBefore = time.Now().Add(2 * typingPause) // the stray key is the only sign of typing
	}
	if after.again != nil {
		after.again.release = release
		p.turns = append(p.turns, *after.again)
		return
	}
	release()
	if after.putOff {
		p.passed[s.ID] = seen
	}
	if after.failed != nil && !s.stale {
		p.dialogFailed(s.turn, after.failed)
	}
}

func (p *Popups) stillOpen(id string) bool {
	asked, err := p.parts.Queue.Get(id)
	return err == nil && asked.Open()
}
