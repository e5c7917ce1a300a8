package inbox

import (
	"slices"
	"strings"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// words is what a window holds for one question. It has no attachments: those are
// whatever the stored draft has, so a page can never name a file.
type words struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Selected []int  `json:"selected"`
	// Bases are the texts that the window knows the stored draft may hold.
	Bases []string `json:"bases"`
}

// knows reports whether the window has seen a stored text.
func (w words) knows(stored string) bool {
	return slices.Contains(w.Bases, stored) || strings.Contains(w.Text, stored)
}

// over puts the words in place of a stored draft, and keeps what was typed elsewhere meanwhile.
func (w words) over(stored question.Reply) question.Reply {
	merged := w.reply(stored)
	if w.knows(stored.Text) {
		return merged
	}
	for _, base := range slices.Backward(w.Bases) {
		if base != "" && strings.Contains(stored.Text, base) && !strings.Contains(stored.Text, w.Text) {
			merged.Text = strings.Replace(stored.Text, base, w.Text, 1)
			return merged
		}
	}
	merged.Text = stored.WithWords(merged).Text
	return merged
}

func (w words) reply(stored question.Reply) question.Reply {
	return question.Reply{Text: w.Text, Selected: w.Selected, Attachments: stored.Attachments, From: question.Inbox}
}

func (s *Server) saveDraft(w words) error {
	_, err := s.parts.Queue.EditDraft(w.ID, w.over)
	if i18n.HasKey(err, question.ErrEnded) {
		return nil // kept in the history, which is all that a draft asks
	}
	return err
}

// answer sends exactly what the window showed.
func (s *Server) answer(w words) error {
	q, err := s.parts.Queue.Get(w.ID)
	if err != nil {
		return err
	}
	if _, err = s.parts.Queue.Answer(w.ID, w.reply(q.Draft)); err != nil || w.knows(q.Draft.Text) {
		return err
	}
	// The answer cleared a draft that another window wrote and this one had yet to see.
	_, _ = s.parts.Queue.EditDraft(w.ID, func(question.Reply) question.Reply { return question.Reply{Text: q.Draft.Text} })
	return nil
}

func (s *Server) endUnanswered(w words, end func(string, question.Reply) (*question.Question, error)) error {
	q, err := s.parts.Queue.Get(w.ID)
	if err == nil {
		_, err = end(w.ID, w.over(q.Draft))
	}
	return err
}
