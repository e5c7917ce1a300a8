package queue

import "traybridge/internal/question"

// SetCountdown announces, changes or (with nil) withdraws an auto-reply. A question
// with a draft gets none.
func (q *Queue) SetCountdown(id string, countdown *question.Countdown) {
	_ = q.commit(neverSave, func(b *batch) error {
		open, err := b.get(id)
		if err == nil && open.Open() && open.Draft.Empty() && open.Countdown != countdown {
			b.edit(open, func(open *question.Question) { open.Countdown = countdown })
		}
		return err
	})
}

// AutoReply answers with the countdown's text, unless a human got there first: by
// answering, by starting a draft, or by having a dialog open, whose words only the
// dialog knows. It reports whether the rule fired.
func (q *Queue) AutoReply(id string, countdown *question.Countdown) (bool, error) {
	var fired bool
	err := q.commit(mustSave, func(b *batch) error {
		open, err := b.get(id)
		fired = err == nil && open.Open() && open.Countdown == countdown && !q.InDialog(id)
		if fired {
			b.edit(open, func(open *question.Question) {
				end(open, question.AutoReplied)
				open.Outcome.Reply = question.Reply{Text: countdown.Text, From: question.Rule}
			})
		}
		return err
	})
	return fired && err == nil, err
}
