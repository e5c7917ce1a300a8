package queue

import (
	"slices"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Answer ends a question with a human's reply; an empty one means Finish. It
// returns once the reply is on disk. The first answer wins: see question.ErrEnded.
func (q *Queue) Answer(id string, reply question.Reply) (*question.Question, error) {
	if reply.Empty() {
		return q.Finish(id, reply)
	}
	return q.offer(id, reply, keepLate, func(open *question.Question) {
		end(open, question.Answered)
		open.Outcome.Reply = reply
		if q.hooks.Logs != nil && reply.From.Local() && !open.Remote {
			open.Outcome.Logs = q.hooks.Logs(open)
		}
		if open.Draft.From == reply.From || reply.Covers(open.Draft) {
			open.Draft = question.Reply{}
		}
	})
}

// Finish tells the agent to end its task. Whatever unsent holds stays in the history.
func (q *Queue) Finish(id string, unsent question.Reply) (*question.Question, error) {
	return q.endUnanswered(id, question.Finished, unsent)
}

// Dismiss ends a question and approves nothing. Whatever unsent holds stays in the history.
func (q *Queue) Dismiss(id string, unsent question.Reply) (*question.Question, error) {
	return q.endUnanswered(id, question.Dismissed, unsent)
}

func (q *Queue) endUnanswered(id string, status question.Status, unsent question.Reply) (*question.Question, error) {
	return q.offer(id, unsent, keepDraft, func(open *question.Question) {
		end(open, status)
		open.Outcome.Reply.From = unsent.From
		keepDraft(open, unsent)
	})
}

// DismissAll ends every open question, as quitting does.
func (q *Queue) DismissAll() error {
	return q.commit(mustSave, func(b *batch) error {
		for _, open := range b.matching((*question.Question).Open) {
			b.edit(open, func(open *question.Question) { end(open, question.Dismissed) })
		}
		return nil
	})
}

// SaveDraft replaces a question's draft. A draft that says anything stops an auto-reply.
func (q *Queue) SaveDraft(id string, draft question.Reply) (*question.Question, error) {
	return q.EditDraft(id, func(question.Reply) question.Reply { return draft })
}

// EditDraft changes a part of a draft without racing other editors. edit must be
// quick, may run twice, and must copy a slice before changing it.
func (q *Queue) EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error) {
	return q.offerFrom(id, edit, keepDraft, func(open *question.Question, draft question.Reply) {
		open.Draft = draft
		if !draft.Empty() {
			open.Countdown = nil
		}
	})
}

// keeper saves words that came too late for their question.
type keeper func(ended *question.Question, words question.Reply)

func keepLate(ended *question.Question, words question.Reply) {
	repeats := func(earlier question.Reply) bool { return earlier.Covers(words) && words.Covers(earlier) }
	if !repeats(ended.Outcome.Reply) && !slices.ContainsFunc(ended.Late, repeats) {
		ended.Late = append(slices.Clip(ended.Late), words)
	}
	if words.Covers(ended.Draft) {
		ended.Draft = question.Reply{}
	}
}

// keepDraft passes over a draft of what was sent, which may still have been on its way.
func keepDraft(ended *question.Question, words question.Reply) {
	if !words.Empty() && !ended.Outcome.Reply.Covers(words) {
		ended.Draft = words
	}
}

func (q *Queue) offer(id string, reply question.Reply, keep keeper, accept func(*question.Question)) (*question.Question, error) {
	return q.offerFrom(id, func(question.Reply) question.Reply { return reply }, keep,
		func(open *question.Question, _ question.Reply) { accept(open) })
}

// offerFrom is the one way in for a human's words: an open question accepts them,
// an ended one keeps them.
func (q *Queue) offerFrom(id string, fromDraft func(question.Reply) question.Reply, keep keeper,
	accept func(*question.Question, question.Reply),
) (*question.Question, error) {
	var result *question.Question
	var tooLate bool
	err := q.commit(mustSave, func(b *batch) error {
		current, err := b.get(id)
		if err != nil {
			return err
		}
		if q.erased(id) {
			return errUnknown(id) // it can keep no words
		}
		words := fromDraft(current.Draft)
		if err := checkReply(current, words); err != nil {
			return err
		}
		result, tooLate = current, !current.Open()
		switch {
		case !tooLate:
			result = b.edit(current, func(open *question.Question) { accept(open, words) })
		case !words.Empty():
			result = b.edit(current, func(ended *question.Question) { keep(ended, words) })
			b.passToSuccessor(current, words)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case tooLate:
		return result, i18n.NewError(question.ErrEnded, "id", id, "status", result.Outcome.Status)
	}
	return result, nil
}

func (b *batch) passToSuccessor(ended *question.Question, words question.Reply) {
	for ended.Successor != "" {
		successor, err := b.get(ended.Successor)
		if err != nil {
			return // cleared from the history
		}
		if successor.Open() {
			b.edit(successor, func(open *question.Question) {
				open.Draft, open.Countdown = open.Draft.WithWords(words), nil
			})
			return
		}
		ended = successor
	}
}
