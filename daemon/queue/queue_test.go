package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

var errFull = errors.New("no space left")

// memory is a store that keeps JSON, as the real one does, and can be made to fail.
type memory struct {
	mu    sync.Mutex
	saved map[string][]byte
	full  bool
}

func (m *memory) setFull(full bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.full = full
}

func (m *memory) Save(questions []*question.Question) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.full {
		return errFull
	}
	for _, q := range questions {
		m.saved[q.ID], _ = json.Marshal(q)
	}
	return nil
}

func (m *memory) Get(id string) (q *question.Question, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if data := m.saved[id]; data != nil {
		err = json.Unmarshal(data, &q)
	}
	return q, err
}

func (m *memory) OpenQuestions() (open []*question.Question, err error) {
	for id := range m.saved {
		if q, _ := m.Get(id); q.Open() {
			open = append(open, q)
		}
	}
	return open, nil
}

func (m *memory) ClearHistory() error {
	for id := range m.saved {
		if q, _ := m.Get(id); !q.Open() {
			delete(m.saved, id)
		}
	}
	return nil
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

type fixture struct {
	*Queue
	t    failer
	disk *memory
}

func newFixture(t failer) *fixture {
	f := &fixture{t: t, disk: &memory{saved: map[string][]byte{}}}
	f.Queue, _ = New(f.disk, Hooks{})
	return f
}

func (f *fixture) restart() {
	f.Close()
	f.Queue, _ = New(f.disk, f.hooks)
}

func inBubble(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		defer func() { f.Close() }()
		test(t, f)
	})
}

func (f *fixture) ask(id, conversation string) {
	f.t.Helper()
	if _, err := f.Ask(question.Request{ID: id, Asker: "shim", Conversation: conversation, Groups: twoOptions}, 12*time.Hour); err != nil {
		f.t.Fatalf("ask: %v", err)
	}
}

var twoOptions = []question.Group{{Predefined: true, Options: []question.Option{{Label: "Yes"}, {Label: "No"}}}}

func (f *fixture) get(id string) *question.Question {
	f.t.Helper()
	q, err := f.Get(id)
	if err != nil {
		f.t.Fatalf("get: %v", err)
	}
	return q
}

// expect checks the status, "" for open, and what the surfaces would say of the agent.
func (f *fixture) expect(id string, status question.Status, agent string) {
	f.t.Helper()
	synctest.Wait()
	q := f.get(id)
	if got := statusOf(q); got != status || q.AgentMessage() != agent {
		f.t.Fatalf("%s is %q with %s; want %q with %s", id, got, q.AgentMessage(), status, agent)
	}
}

func statusOf(q *question.Question) question.Status {
	if q.Open() {
		return ""
	}
	return q.Outcome.Status
}

func (f *fixture) cancelledCall(id string) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, _ = f.Wait(ctx, id, time.Minute)
}

func TestCancelledQuestionIsAbandonedUnlessAHumanIsAtIt(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		for _, id := range []string{"alone", "draft", "dialog", "retried"} {
			f.ask(id, "")
			f.cancelledCall(id)
		}
		_, _ = f.SaveDraft("draft", question.Reply{Text: "half a"})
		release := f.HoldForDialog("dialog")
		time.Sleep(abandonAfter - time.Second)
		f.expect("alone", "", "agent.stopped")
		_, _ = f.Wait(context.Background(), "retried", time.Second)
		f.expect("alone", question.Abandoned, "agent.stopped")
		f.expect("retried", "", "agent.waiting")
		f.expect("draft", "", "agent.stopped")
		f.expect("dialog", "", "agent.stopped")
		release()
		f.expect("dialog", question.Abandoned, "agent.stopped")
	})
}

func TestQuestionThatCameBackAsWaitingOutlastsLunch(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.ask("q", "")
		_, _ = f.Wait(t.Context(), "q", 50*time.Second)
		f.expect("q", "", "agent.waiting")
		time.Sleep(betweenWaits)
		f.expect("q", "", "agent.stopped")
		if !f.get("q").WantsAttention() {
			t.Error("it raises no pop-up though its shim lives")
		}
		f.AskerLeft("shim")
		f.restart()
		time.Sleep(3 * time.Hour)
		f.expect("q", "", "agent.stopped")
		if f.get("q").WantsAttention() {
			t.Error("it raises a pop-up though its shim has ended")
		}
		time.Sleep(9 * time.Hour)
		f.expect("q", question.Expired, "agent.stopped")
	})
}

func TestHandedOverIsSaidOnlyWhenTrue(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		f.ask("q", "")
		_, _ = f.Answer("q", question.Reply{Text: "yes"})
		f.expect("q", question.Answered, "agent.on_its_way")
		f.AskerLeft("shim")
		f.expect("q", question.Answered, "agent.saved")
		f.HandOver("q")
		f.expect("q", question.Answered, "agent.handed_over")
		if len(f.entries) != 0 || f.timer.Stop() {
			t.Error("an idle queue holds a question or a timer")
		}
	})
}

func TestSupersedingMovesWordsButNeverTicks(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.ask("old", "chat")
		f.ask("other", "another chat")
		_, _ = f.Ask(question.Request{ID: "stranger", Asker: "another shim", Conversation: "chat"}, time.Hour)
		_, _ = f.SaveDraft("old", question.Reply{Text: "wait,", Selected: []int{0}})
		f.ask("new", "chat")
		f.ask("newer", "chat")
		if _, err := f.Answer("old", question.Reply{Text: "wait, not yet", Selected: []int{0}}); !i18n.HasKey(err, question.ErrEnded) {
			t.Errorf("a late answer gave %v", err)
		}
		f.expect("old", question.Superseded, "agent.on_its_way")
		f.expect("other", "", "agent.waiting")
		f.expect("stranger", "", "agent.waiting")
		if draft := f.get("newer").Draft; draft.Text != "wait, not yet" || draft.Selected != nil {
			t.Errorf("the successor's draft is %+v", draft)
		}
	})
}

func TestUnsentWordsStayInTheHistory(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.ask("q", "")
		_, _ = f.SaveDraft("q", question.Reply{Text: "a long objection", From: question.Inbox})
		_, _ = f.Answer("q", question.Reply{Text: "do not deploy", From: question.Phone})
		_, _ = f.Answer("q", question.Reply{Text: "do not deploy", From: question.Phone})
		_, _ = f.Answer("q", question.Reply{Text: "not deploy", From: question.Phone})
		listing := f.get("q").Listing()
		if listing.Reply != "do not deploy" || listing.Draft != "a long objection" || fmt.Sprint(listing.LateReplies) != "[not deploy]" {
			t.Errorf("got %+v, %+v", listing, listing.Ending)
		}
	})
}

func TestClearingTheHistoryLetsAnAnswerArriveAndSavesNoneAgain(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		for _, id := range []string{"collected", "uncollected"} {
			f.ask(id, "")
			_, _ = f.Answer(id, question.Reply{Text: "yes"})
		}
		f.ask("open", "")
		_ = f.ClearHistory()
		if q, err := f.Wait(t.Context(), "collected", time.Minute); err != nil || q.Answer() != "yes" {
			t.Errorf("the agent got %v, %v", q, err)
		}
		f.HandOver("collected")
		if _, err := f.Answer("uncollected", question.Reply{Text: "no"}); !i18n.HasKey(err, question.ErrUnknown) {
			t.Errorf("late words: %v", err)
		}
		time.Sleep(betweenWaits)
		f.expect("open", "", "agent.stopped")
		if len(f.disk.saved) != 1 || len(f.entries) != 1 {
			t.Errorf("%d questions on disk, %d in memory", len(f.disk.saved), len(f.entries))
		}
	})
}

func TestNewDaemonHasTimeToFindAnOldDialog(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		f.ask("q", "")
		f.cancelledCall("q")
		f.HoldForDialog("q")
		time.Sleep(time.Hour)
		f.restart()
		f.expect("q", "", "agent.stopped")
		time.Sleep(takeOver)
		f.expect("q", question.Abandoned, "agent.stopped")
	})
}

func TestDeadlinesIgnoreTheWallClock(t *testing.T) {
	f := newFixture(t)
	defer func() { f.Close() }()
	f.ask("stored", "")
	f.cancelledCall("stored")
	f.restart()
	f.ask("fresh", "")
	for _, q := range f.Open() {
		for _, at := range []time.Time{q.AskedAt, q.ExpiresAt, q.AgentSince} {
			if !strings.Contains(at.String(), " m=") {
				t.Errorf("%s: %v has no monotonic reading", q.ID, at)
			}
		}
	}
}

func TestAutoReplyYieldsToAHuman(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		countdown := &question.Countdown{Text: "go on"}
		f.hooks.Countdown = func(*question.Question) *question.Countdown { return countdown }
		for _, id := range []string{"typing", "dialog", "alone"} {
			f.ask(id, "")
		}
		_, _ = f.SaveDraft("typing", question.Reply{Text: "n"})
		f.HoldForDialog("dialog")
		for id, want := range map[string]bool{"typing": false, "dialog": false, "alone": true} {
			if fired, _ := f.AutoReply(id, countdown); fired != want {
				t.Errorf("%s: fired is %v", id, fired)
			}
		}
	})
}

func TestFullDiskRefusesWithoutPretending(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.ask("q", "")
		f.disk.setFull(true)
		if _, err := f.Answer("q", question.Reply{Text: "yes"}); !errors.Is(err, errFull) {
			t.Errorf("answer: %v", err)
		}
		f.expect("q", "", "agent.waiting")
		f.cancelledCall("q")
		time.Sleep(time.Hour)
		f.expect("q", "", "agent.stopped")
		f.disk.setFull(false)
		time.Sleep(retrySave)
		f.expect("q", question.Abandoned, "agent.stopped")
	})
}

func TestLimits(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		long := strings.Repeat("x", question.MaxTextBytes+1)
		for key, request := range map[string]question.Request{
			"limit.summary":     {Summary: long},
			"limit.options":     {Groups: []question.Group{{Options: make([]question.Option, question.MaxOptions+1)}}},
			"limit.option_text": {Groups: []question.Group{{Options: []question.Option{{Label: long}}}}},
			"limit.images":      {Images: make([]string, question.MaxImages+1)},
		} {
			request.ID = "refused"
			if _, err := f.Ask(request, time.Hour); !i18n.HasKey(err, key) {
				t.Errorf("%s: got %v", key, err)
			}
		}
		f.ask("q", "chat")
		for key, reply := range map[string]question.Reply{"limit.reply": {Text: long}, "error.no_such_option": {Selected: []int{2}}} {
			if _, err := f.Answer("q", reply); !i18n.HasKey(err, key) {
				t.Errorf("%s: got %v", key, err)
			}
		}
		f.expect("q", "", "agent.waiting")

		_ = f.commit(neverSave, func(b *batch) (err error) {
			for i := 1; i < question.MaxOpen && err == nil; i++ {
				_, err = b.add(question.Request{ID: fmt.Sprint(i)}, time.Hour)
			}
			return err
		})
		if _, err := f.Ask(question.Request{ID: "one more"}, time.Hour); !i18n.HasKey(err, "limit.open") {
			t.Errorf("question 5,001: %v", err)
		}
		f.ask("replacement", "chat")
	})
}
