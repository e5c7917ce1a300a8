package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// recentlyEnded bounds the ended questions that a prefix may have been meant for.
const (
	recentlyEnded    = time.Hour
	recentlyEndedMax = 200
)

// Desk is a surface's side of the queue.
type Desk interface {
	Open() []*question.Question
	AwaitDelivery(id string, limit time.Duration)
	Get(id string) (*question.Question, error)
	Current(stored *question.Question) *question.Question
	Answer(id string, reply question.Reply) (*question.Question, error)
	Finish(id string, unsent question.Reply) (*question.Question, error)
	Dismiss(id string, unsent question.Reply) (*question.Question, error)
	EditDraft(id string, edit func(question.Reply) question.Reply) (*question.Question, error)
}

// Terminal is the daemon's half of `list`, `answer` and `history`.
type Terminal struct {
	Queue Desk
	Store interface {
		History(question.Search) (question.Page, error)
	}
	Attach func(path string) (question.Attachment, error)
	// HasLogs reports whether command output would go with an answer.
	HasLogs func(*question.Question) bool
}

// List returns the open questions, oldest first.
func (t *Terminal) List(context.Context) ([]*question.Question, error) { return t.Queue.Open(), nil }

// History returns a page of ended questions.
func (t *Terminal) History(_ context.Context, search question.Search) (question.Page, error) {
	page, err := t.Store.History(search)
	for i, stored := range page.Questions {
		page.Questions[i] = t.Queue.Current(stored)
	}
	return page, err
}

// Find resolves an id or the start of one; an empty prefix means the oldest open question.
func (t *Terminal) Find(_ context.Context, find rpc.Find) (rpc.Found, error) {
	found, err := t.resolve(strings.ToLower(find.Prefix))
	if err != nil {
		return rpc.Found{}, err
	}
	return rpc.Found{Question: found, HasLogs: t.HasLogs(found)}, nil
}

// resolve counts questions that have just ended too: a prefix that was meant for one
// of them must not pass to a newer question that happens to share it.
func (t *Terminal) resolve(prefix string) (*question.Question, error) {
	open := t.Queue.Open()
	if prefix == "" {
		if len(open) == 0 {
			return nil, i18n.NewError("error.nothing_open")
		}
		return open[0], nil
	}
	exact, unknown := t.Queue.Get(prefix)
	if !i18n.HasKey(unknown, question.ErrUnknown) {
		return exact, unknown
	}
	recent, err := t.Store.History(question.Search{Limit: recentlyEndedMax})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, candidate := range slices.Concat(open, recent.Questions) {
		stale := !candidate.Open() && len(ids) > 0 && time.Since(candidate.Outcome.At) > recentlyEnded
		if strings.HasPrefix(candidate.ID, prefix) && !stale && !slices.Contains(ids, candidate.ID) {
			ids = append(ids, candidate.ID)
		}
	}
	switch len(ids) {
	case 0:
		return nil, unknown
	case 1:
		return t.Queue.Get(ids[0])
	default:
		return nil, i18n.NewError("error.ambiguous_id", "id", prefix, "ids", question.Excerpt(strings.Join(ids, ", "), 200))
	}
}

// Answer offers a reply. A file that is refused never costs the words.
func (t *Terminal) Answer(_ context.Context, answer rpc.Answer) (answered rpc.Answered, err error) {
	if len(answer.Files) > question.MaxImages {
		return answered, i18n.NewError("limit.attachments", "count", len(answer.Files), "limit", question.MaxImages)
	}
	reply := question.Reply{Text: answer.Text, Selected: answer.Selected, From: question.Terminal}
	for _, path := range answer.Files {
		attachment, refusal := t.Attach(path)
		if refusal != nil {
			answered.Refused, err = append(answered.Refused, refusal.Error()), refusal
			continue
		}
		reply.Attachments = append(reply.Attachments, attachment)
	}
	if err != nil && reply.Empty() {
		return answered, err // sending nothing would mean Finish
	}
	switch answer.Action {
	case rpc.Send:
		answered.Question, err = t.Queue.Answer(answer.ID, reply)
	case rpc.Finish:
		answered.Question, err = t.Queue.Finish(answer.ID, reply)
	case rpc.Dismiss:
		answered.Question, err = t.Queue.Dismiss(answer.ID, reply)
	default:
		answered.Question, err = t.Queue.EditDraft(answer.ID, func(draft question.Reply) question.Reply {
			if draft.Empty() {
				return reply
			}
			return draft.WithWords(reply)
		})
	}
	if err == nil && !answered.Question.Open() {
		// A moment's wait lets the terminal say "handed over" rather than "saved".
		t.Queue.AwaitDelivery(answer.ID, 500*time.Millisecond)
		answered.Question, err = t.Queue.Get(answer.ID)
	}
	return answered, err
}
