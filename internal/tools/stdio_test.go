package tools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"traybridge/internal/lines"
	"traybridge/internal/question"
)

var update = flag.Bool("update", false, "rewrite the snapshot of the tool list")

// human is a backend that answers every question at one moment of the fake clock.
type human struct {
	Backend
	answersAt time.Time
	mu        sync.Mutex
	asked     map[string]bool
	handed    int
}

func (h *human) Wait(ctx context.Context, wait question.Wait) (question.Result, error) {
	if wait.Ask != nil {
		wait.ID = wait.Ask.ID
	}
	h.mu.Lock()
	h.asked[wait.ID] = true
	h.mu.Unlock()
	select {
	case <-time.After(time.Until(h.answersAt)):
		return question.Result{ID: wait.ID, Status: question.Answered, Feedback: "yes"}, nil
	case <-time.After(wait.For):
		return question.Result{ID: wait.ID}, nil
	case <-ctx.Done():
		return question.Result{}, ctx.Err()
	}
}

func (h *human) Settle(_ string, handedOver bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if handedOver {
		h.handed++
	}
}

// wire is a client on the stdio transport, under a fake clock.
type wire struct {
	*human
	in  *io.PipeWriter
	out bytes.Buffer
}

func (w *wire) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(data)
}

func onWire(t *testing.T, client string, answerAfter time.Duration, test func(*testing.T, *wire)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		defer writer.Close()
		w := &wire{human: &human{answersAt: time.Now().Add(answerAfter), asked: map[string]bool{}}, in: writer}
		server := NewServer(w.human, Options{Asker: func(context.Context) string { return "shim" }})
		go func() { _ = ServeStdio(context.Background(), server, reader, w, func() {}) }()
		w.send(`"id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":%q}}`, client)
		w.after(0)
		test(t, w)
	})
}

func (w *wire) send(format string, args ...any) {
	_, _ = fmt.Fprintf(w.in, `{"jsonrpc":"2.0",`+format+"}\r\n", args...)
}

func (w *wire) call(id int, arguments, meta string) {
	w.send(`"id":%d,"method":"tools/call","params":{"name":"interactive_feedback","arguments":%s,"_meta":{%s}}`, id, arguments, meta)
}

func (w *wire) cancel(id int) {
	w.send(`"method":"notifications/cancelled","params":{"requestId":%d}`, id)
}

// after returns what the server wrote while d passed.
func (w *wire) after(d time.Duration) string {
	time.Sleep(d)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.out.Reset()
	return strings.ReplaceAll(w.out.String(), `\"`, `"`)
}

func TestToolListMatchesItsSnapshot(t *testing.T) {
	const snapshot = "testdata/tools.json"
	response := NewServer(nil, Options{}).HandleMessage(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	compact, _ := json.Marshal(response)
	if size := len(compact) + len(instructions); size >= 3000 {
		t.Errorf("the tool list and instructions take %d bytes", size)
	}
	got, _ := json.MarshalIndent(response, "", "  ")
	if *update {
		_ = os.WriteFile(snapshot, got, 0o644)
	}
	if want, _ := os.ReadFile(snapshot); !bytes.Equal(got, want) {
		t.Errorf("agents would see a changed schema; if that is meant, run with -update:\n%s", got)
	}
}

func TestWaitGoesByTheClientsName(t *testing.T) {
	for client, want := range map[string]time.Duration{
		"claude-code": 110 * time.Second, "gemini-cli-mcp-client": 550 * time.Second, "opencode": time.Hour,
		"codex-mcp-client": 50 * time.Second, "never heard of": 50 * time.Second,
	} {
		onWire(t, client, 24*time.Hour, func(t *testing.T, w *wire) {
			w.call(1, `{"timeout":86400}`, "")
			if early, due := w.after(want-time.Millisecond), w.after(time.Millisecond); early != "" || !strings.Contains(due, `{"status":"waiting","question_id":"`) {
				t.Errorf("%s: %q, then %q", client, early, due)
			}
		})
	}
}

func TestClientThatDropsCallsAtSixtySecondsGetsOneAnswer(t *testing.T) {
	onWire(t, "silent", 200*time.Second, func(t *testing.T, w *wire) {
		var written string
		for id := 1; id <= 4; id++ {
			w.call(id, `{"summary":"Merge?"}`, "")
			written += w.after(60 * time.Second)
		}
		if len(w.asked) != 1 || w.handed != 1 || strings.Count(written, `"interactive_feedback":"yes"`) != 1 {
			t.Errorf("%d questions, %d handed over:\n%s", len(w.asked), w.handed, written)
		}
	})
}

func TestNoProgressFollowsAnAnswerOnATick(t *testing.T) {
	for range 20 {
		for _, token := range []string{`7`, `"7"`} {
			onWire(t, "any", 2*progressEvery, func(t *testing.T, w *wire) {
				w.call(1, `{}`, `"progressToken":`+token)
				written := strings.Split(strings.TrimSpace(w.after(time.Minute)), "\n")
				if !strings.Contains(written[0], `"progressToken":`+token+`}`) || !strings.Contains(written[len(written)-1], `"result"`) {
					t.Errorf("wrote %q", written)
				}
			})
		}
	}
}

func TestWhatCountsAsARetry(t *testing.T) {
	const same = `{"summary":"Merge?","timeout":1}`
	cancelled := func(w *wire) { w.cancel(1) }
	for name, test := range map[string]struct {
		first, second string
		between       func(*wire)
		pause         time.Duration
		questions     int
	}{
		"right after a cancel":        {same, same, cancelled, 0, 1},
		"nine minutes after":          {same, same, cancelled, 9 * time.Minute, 1},
		"eleven minutes after":        {same, same, cancelled, 11 * time.Minute, 2},
		"soon after waiting":          {same, same, func(*wire) {}, 59 * time.Second, 1},
		"long after waiting":          {same, same, func(*wire) {}, 62 * time.Second, 2},
		"while the first still waits": {same, same, func(*wire) {}, 0, 2},
		"other options":               {same, `{"summary":"Merge?","timeout":1,"options":["a"]}`, cancelled, 0, 2},
		"no summary":                  {`{}`, `{}`, cancelled, 0, 2},
	} {
		onWire(t, "any", time.Hour, func(t *testing.T, w *wire) {
			w.call(1, test.first, "")
			w.after(0)
			test.between(w)
			time.Sleep(test.pause)
			w.call(2, test.second, "")
			if w.after(0); len(w.asked) != test.questions {
				t.Errorf("%s: %d questions", name, len(w.asked))
			}
		})
	}
}

func TestCancelledRequestGetsNothing(t *testing.T) {
	onWire(t, "any", time.Second, func(t *testing.T, w *wire) {
		w.call(1, `{}`, `"progressToken":1`)
		w.cancel(1)
		if written := w.after(time.Hour); written != "" || w.handed != 0 {
			t.Errorf("wrote %q", written)
		}
	})
}

func TestNinetyFirstCallIsRefusedAndTheRestGoOn(t *testing.T) {
	onWire(t, "any", time.Second, func(t *testing.T, w *wire) {
		for id := 1; id <= question.MaxCalls+1; id++ {
			w.call(id, `{"summary":"Merge?"}`, "")
		}
		if refused := w.after(0); !strings.Contains(refused, "90 calls") || strings.Count(refused, `"isError":true`) != 1 {
			t.Errorf("wrote %q", refused)
		}
		if w.after(time.Second); w.handed != question.MaxCalls {
			t.Errorf("%d answered", w.handed)
		}
	})
}

func TestOversizedMessageIsTracedToItsRequest(t *testing.T) {
	bulk := `"params":{"id":9,"text":"` + strings.Repeat("x", 10_000) + `","id":9}`
	for line, want := range map[string]string{
		`{"jsonrpc":"2.0","id":"a","method":"tools/call",` + bulk + `}`: `"a"`,
		`{"method":"tools/call",` + bulk + `,"jsonrpc":"2.0","id":12}`:  `12`,
		`{"method":"note",` + bulk + `}`:                                ``,
	} {
		reader := bufio.NewReader(strings.NewReader(line + "\nnext"))
		_, err := lines.Read(reader, 5000)
		tooLong, _ := errors.AsType[*lines.TooLongError](err)
		if next, _ := lines.Read(reader, 5000); tooLong == nil || string(idOfOversized(tooLong)) != want || string(next) != "next" {
			t.Errorf("%.40s: %v, then %q", line, err, next)
		}
	}
}
