package remote_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"traybridge/e2e/harness"
	"traybridge/internal/question"
)

// patient counts as a reachable human, so waits take their full time.
const patient = "TRAYBRIDGE_POPUP=never"

func TestHTTPServesTheShimsToolsToKeyHoldersOnly(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		s := newServer(t)
		overHTTP, err := s.connect("cloud", era).ListTools(t.Context(), nil)
		harness.Must(t, err)
		onStdio, err := s.OfficialClient("local").ListTools(t.Context(), nil)
		harness.Must(t, err)
		if len(overHTTP.Tools) != 3 || !reflect.DeepEqual(overHTTP.Tools, onStdio.Tools) {
			t.Errorf("HTTP has %v, stdio %v", overHTTP.Tools, onStdio.Tools)
		}
		for _, key := range []string{"", "wrong"} {
			if _, err := s.dial("stranger", era, key); err == nil {
				t.Errorf("connected with the key %q", key)
			}
		}
	})
}

func TestTwinAgentsKeepTheirOwnQuestions(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		s := newServer(t, patient)
		same := harness.Args{"summary": "Deploy?", "project_directory": "/app", "conversation_id": "chat", "timeout": 0.01}
		first, second := s.connect("claude-code", era), s.connect("claude-code", era)
		firstID, secondID := first.feedback(same)().QuestionID, second.feedback(same)().QuestionID
		if open := s.List(); len(open) != 2 || firstID == secondID || open[0].Client != "Claude Code" {
			t.Fatalf("the ids are %s and %s, and open are %+v", firstID, secondID, open)
		}
		forFirst, forSecond := first.feedback(harness.Args{"question_id": firstID}), second.feedback(harness.Args{"question_id": secondID})
		s.Run("answer", secondID, "no")
		s.Run("answer", firstID, "yes")
		if a, b := forFirst().Feedback, forSecond().Feedback; a != "yes" || b != "no" {
			t.Errorf("the first got %q and the second %q", a, b)
		}
	})
}

func TestASessionRetriesAndSupersedesItsOwnQuestions(t *testing.T) {
	t.Parallel()
	s := newServer(t, patient)
	a := s.connect("cloud", oldEra)
	arguments := harness.Args{"summary": "Deploy?", "conversation_id": "chat"}
	ctx, cancel := context.WithCancel(t.Context())
	a.start(ctx, "interactive_feedback", arguments)
	id := s.WaitOpen(1)[0].ID
	cancel()
	harness.Eventually(t, "the agent to be gone", func() bool { return !s.List()[0].AgentWaiting })
	s.Run("answer", id, "typed too late")
	if got := a.feedback(arguments)(); got.Feedback != "typed too late" {
		t.Errorf("the retry got %s", got.Text)
	}

	replaced := a.feedback(arguments)
	s.WaitOpen(1)
	a.feedback(harness.Args{"summary": "Or wait?", "conversation_id": "chat", "timeout": 0.01})()
	if got := replaced(); got.Status != "superseded" {
		t.Errorf("the older question got %s", got.Text)
	}
}

func TestOnlyAConnectedCallCountsAsHandedOver(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		s := newServer(t, patient)
		a := s.connect("cloud", era)
		ctx, cancel := context.WithCancel(t.Context())
		a.start(ctx, "interactive_feedback", harness.Args{"summary": "Deploy?"})
		id := s.WaitOpen(1)[0].ID
		cancel()
		harness.Eventually(t, "the agent to be gone", func() bool { return !s.List()[0].AgentWaiting })
		s.Run("answer", id, "saved for later")
		if s.History()[0].HandedOver {
			t.Error("handed over to a cancelled call")
		}
		if got := a.feedback(harness.Args{"question_id": id})(); got.Feedback != "saved for later" {
			t.Errorf("collected %s", got.Text)
		}
		harness.Eventually(t, "the hand-over", func() bool { return s.History()[0].HandedOver })
	})
}

// post sends one message outside any session, as a script would.
func (s *server) post(message string) <-chan string {
	answer := make(chan string, 1)
	go func() {
		response, err := (&http.Client{Transport: withKey(apiKey)}).Post(s.url+"/mcp", "application/json", strings.NewReader(message))
		if err != nil {
			answer <- err.Error()
			return
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		answer <- string(body)
	}()
	return answer
}

func TestOneAgentCannotCancelAnothersCall(t *testing.T) {
	t.Parallel()
	s := newServer(t, patient)
	result := s.post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"interactive_feedback","arguments":{"summary":"Deploy?"}}}`)
	id := s.WaitOpen(1)[0].ID
	harness.Receive(t, "the cancel", s.post(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`))
	s.Run("answer", id, "still yours")
	if got := harness.Receive(t, "the result", result); !strings.Contains(got, "still yours") {
		t.Errorf("the call got %q", got)
	}
}

func TestAWaitOutlivesARestartAndEndsWithAStop(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		s := newServer(t, patient)
		a := s.connect("cloud", era)
		interrupted := a.feedback(harness.Args{"summary": "Deploy?"})
		id := s.WaitOpen(1)[0].ID
		s.Run("restart")
		if got := interrupted(); got.Status != "waiting" || got.QuestionID != id {
			t.Fatalf("the restart gave %s", got.Text)
		}
		resumed := a.feedback(harness.Args{"question_id": id})
		harness.Eventually(t, "the agent to be back", func() bool { return s.List()[0].AgentWaiting })
		s.Run("stop")
		if got := resumed(); got.Status != "dismissed" {
			t.Errorf("the stop gave %s", got.Text)
		}
	})
}

func TestNothingLocalReachesARemoteAgent(t *testing.T) {
	t.Parallel()
	s := newServer(t, patient)
	for key, value := range map[string]string{"run_command": "echo private output | tee ran", "execute_automatically": "true", "suffix_mode": "none"} {
		s.Run("config", "set", key, value, "--project", s.Project)
	}
	local := s.Shim("Cursor")
	localID := local.Feedback(harness.Args{"summary": "Local", "project_directory": s.Home, "timeout": 0.01}).Result().QuestionID
	polled := decode[ticket](t, local.Tool("ask_question", harness.Args{"question": "Local too"}).Result().Text)
	s.Run("answer", localID, "for this machine")
	s.Run("answer", polled.ID, "for this machine")
	harness.Must(t, os.WriteFile(filepath.Join(s.Dirs.Config, "auto_reply_loop.txt"), []byte("0|a rule answered\n"), 0o600))
	_ = os.Remove(filepath.Join(s.Project, "ran"))

	a := s.connect("cloud", newEra)
	for tool, arguments := range map[string]harness.Args{"interactive_feedback": {"question_id": localID}, "get_reply": polled.arguments()} {
		if got := a.call(tool, arguments); !got.IsError || strings.Contains(got.Text, "for this machine") {
			t.Errorf("%s gave a local question's %s", tool, got.Text)
		}
	}
	result := a.feedback(harness.Args{"summary": "Remote", "project_directory": s.Project})
	s.Run("answer", s.WaitOpen(1)[0].ID, "from a human")
	got := result()
	if _, err := os.Stat(filepath.Join(s.Project, "ran")); err == nil || got.Feedback != "from a human" || got.Logs != "" || got.Next == "" {
		t.Errorf("the command's file: %v; the result: %s", err, got.Text)
	}
}

func TestALocalQuestionIsAnsweredFromItsLinkWithoutCommandOutput(t *testing.T) {
	t.Parallel()
	s := newServer(t, patient)
	s.Run("config", "set", "run_command", "echo private output", "--project", s.Project)
	s.Run("config", "set", "execute_automatically", "true", "--project", s.Project)
	call := s.Shim("Cursor").Ask("Deploy?", "Yes", "No")
	s.WaitOpen(1)
	_, page := submit(t, strings.TrimSpace(s.Run("remote", "link")), url.Values{"selected_answer": {"No"}})
	if got := call.Result(); got.Feedback != "No" || got.Logs != "" || strings.Contains(page, "private output") {
		t.Errorf("the agent got %s, and the phone %s", got.Text, page)
	}
}

func TestLimitsAreNamedOverHTTP(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	a := s.connect("cloud", newEra)
	tooMany := slices.Repeat([]string{""}, question.MaxOptions+1)
	for i := range tooMany {
		tooMany[i] = fmt.Sprint("option ", i)
	}
	for limit, arguments := range map[string]harness.Args{
		"1 MiB": {"question": strings.Repeat("x", question.MaxTextBytes+1)},
		"200":   {"question": "Which?", "preset_answers": tooMany},
	} {
		if got := a.call("ask_question", arguments); !got.IsError || !strings.Contains(got.Text, limit) {
			t.Errorf("past %s: %.200s", limit, got.Text)
		}
	}
	s.WaitOpen(0)
}
