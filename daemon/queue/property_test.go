package queue

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// world drives a queue with racing askers and surfaces, and notes what each was told.
type world struct {
	*fixture
	ids   []string
	calls sync.WaitGroup

	mu       sync.Mutex
	accepted map[string][]string // id → replies that were told they had won
	kept     map[string][]string // id → replies that were told they are in the history
	received map[string][]*question.Outcome
	endings  map[string]int
}

// TestNoAnswerIsLostDoubledOrCrossed fixes the steps by seed; the races within a step are real.
func TestNoAnswerIsLostDoubledOrCrossed(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inBubble(t, func(t *testing.T, f *fixture) {
				w := &world{
					fixture: f, accepted: map[string][]string{}, kept: map[string][]string{},
					received: map[string][]*question.Outcome{}, endings: map[string]int{},
				}
				w.hooks.Observe = func(before, after *question.Question) {
					if !after.Open() && (before == nil || before.Open()) {
						w.note(func() { w.endings[after.ID]++ })
					}
				}
				w.run(rand.New(rand.NewPCG(seed, 0)))
				w.check(t)
			})
		})
	}
}

func (w *world) note(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) run(random *rand.Rand) {
	ctx, cancelCalls := context.WithCancel(context.Background())
	for step := range 80 {
		id := fmt.Sprint("q", len(w.ids))
		if len(w.ids) > 0 && random.IntN(4) > 0 {
			id = w.ids[max(0, len(w.ids)-1-random.IntN(4))]
		} else {
			w.ids = append(w.ids, id)
		}
		switch queue := w.Queue; random.IntN(12) {
		case 0, 1, 2, 3:
			request := question.Request{ID: id, Asker: "shim", Conversation: []string{"", "", "chat"}[random.IntN(3)]}
			limit := time.Duration(1+random.IntN(600)) * time.Second
			callCtx := ctx
			w.calls.Go(func() { w.call(callCtx, queue, request, limit) })
		case 4, 5, 6:
			for _, surface := range []question.Surface{question.Popup, question.Inbox, question.Phone} {
				w.calls.Go(func() {
					w.answer(queue, id, question.Reply{Text: fmt.Sprintf("<%s %d %s>", id, step, surface), From: surface})
				})
			}
		case 7:
			w.calls.Go(func() { _, _ = queue.Dismiss(id, question.Reply{}) })
		case 8:
			cancelCalls()
			ctx, cancelCalls = context.WithCancel(context.Background())
		case 9:
			time.Sleep(time.Duration(random.IntN(25)) * time.Minute)
		case 10:
			w.disk.setFull(random.IntN(3) == 0)
		case 11:
			w.restart()
		}
		if random.IntN(2) == 0 {
			synctest.Wait()
		}
	}
	cancelCalls()
	w.calls.Wait()
	w.restart()
}

func (w *world) call(ctx context.Context, queue *Queue, request question.Request, limit time.Duration) {
	if _, err := queue.Ask(request, time.Hour); err != nil {
		return
	}
	if q, err := queue.Wait(ctx, request.ID, limit); err == nil && !q.Open() {
		w.note(func() { w.received[request.ID] = append(w.received[request.ID], q.Outcome) })
		queue.HandOver(request.ID)
	}
}

func (w *world) answer(queue *Queue, id string, reply question.Reply) {
	switch _, err := queue.Answer(id, reply); {
	case err == nil:
		w.note(func() { w.accepted[id] = append(w.accepted[id], reply.Text) })
	case i18n.HasKey(err, question.ErrEnded):
		w.note(func() { w.kept[id] = append(w.kept[id], reply.Text) })
	}
}

// check compares what everyone was told with what a fresh daemon finds on disk.
func (w *world) check(t *testing.T) {
	w.Close()
	if len(w.accepted) == 0 && len(w.received) == 0 && len(w.endings) == 0 {
		t.Error("the run ended no question")
	}
	for _, id := range w.ids {
		q, _ := w.disk.Get(id)
		if q == nil || q.Open() {
			if w.accepted[id] != nil || w.kept[id] != nil || w.received[id] != nil || w.endings[id] > 0 {
				t.Errorf("%s: someone was told of an ending that is not on disk", id)
			}
			continue
		}
		var winners []string
		if q.Outcome.Status == question.Answered {
			winners = []string{q.Answer()}
		}
		if w.endings[id] != 1 || !slices.Equal(w.accepted[id], winners) || (q.Answer() != "" && !strings.HasPrefix(q.Answer(), "<"+id+" ")) {
			t.Errorf("%s ended %d times, as %+v; accepted %q", id, w.endings[id], q.Outcome, w.accepted[id])
		}
		for _, words := range w.kept[id] {
			if !slices.Contains(q.Listing().LateReplies, words) {
				t.Errorf("%s: the late words %q are lost", id, words)
			}
		}
		for _, outcome := range w.received[id] {
			if outcome.Status != q.Outcome.Status || outcome.Reply.Text != q.Answer() {
				t.Errorf("%s: an agent got %+v, the history has %+v", id, outcome, q.Outcome)
			}
		}
		if q.HandedOver && w.received[id] == nil {
			t.Errorf("%s is handed over, but no agent has it", id)
		}
	}
}
