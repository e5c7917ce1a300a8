package queue

import (
	"crypto/rand"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// Ask stores a question, then announces it. With an id that is known it returns
// that question. ttl applies unless the request has its own.
func (q *Queue) Ask(request question.Request, ttl time.Duration) (*question.Question, error) {
	if err := checkRequest(&request); err != nil {
		return nil, err
	}
	if request.TTL != nil {
		ttl = *request.TTL
	}
	var asked *question.Question
	err := q.commit(mustSave, func(b *batch) (err error) {
		if asked, err = b.get(request.ID); !i18n.HasKey(err, question.ErrUnknown) {
			return err
		}
		asked, err = b.add(request, ttl)
		return err
	})
	return asked, err
}

func (b *batch) add(request question.Request, ttl time.Duration) (*question.Question, error) {
	var replaced []*question.Question
	if request.Conversation != "" {
		replaced = b.matching(func(other *question.Question) bool {
			return other.Conversation == request.Conversation && other.Open() && other.Thread() == request.Thread()
		})
	}
	if len(replaced) == 0 && b.full() {
		return nil, i18n.NewError("limit.open", "limit", question.MaxOpen)
	}

	at := time.Now()
	asked := &question.Question{
		Request: request, Key: rand.Text(), AskedAt: at, ExpiresAt: at.Add(ttl),
		Agent: question.Attending, AgentSince: at,
	}
	for _, old := range replaced {
		asked.Draft = asked.Draft.WithWords(old.Draft)
		b.edit(old, func(old *question.Question) {
			old.Successor = asked.ID
			end(old, question.Superseded)
		})
	}
	if ttl <= 0 {
		end(asked, question.Expired)
	} else if plan := b.queue.hooks.Countdown; plan != nil && asked.Draft.Empty() {
		asked.Countdown = plan(asked)
	}
	b.put(nil, asked)
	b.added++
	return asked, nil
}

func (b *batch) full() bool {
	b.queue.mu.Lock()
	atMost := len(b.queue.entries) + b.added
	b.queue.mu.Unlock()
	return atMost >= question.MaxOpen && len(b.matching((*question.Question).Open)) >= question.MaxOpen
}

func end(ending *question.Question, status question.Status) {
	ending.Outcome = &question.Outcome{Status: status, At: time.Now()}
	ending.Countdown = nil
}
