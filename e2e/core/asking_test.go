package core

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	h "traybridge/e2e/harness"
	"traybridge/internal/question"
)

// newApp has a user who looks for questions, so that no wait is cut short for lack of a desktop.
func newApp(t testing.TB) *h.App { return h.New(t).Configure("popup: never\n") }

func expect(t testing.TB, result h.Result, status, feedback string) {
	t.Helper()
	if result.IsError || result.Status != status || result.Feedback != feedback {
		t.Fatalf("got %.300s; want %s with %.100q", result.Text, status, feedback)
	}
}

func expectError(t testing.TB, result h.Result, parts ...string) {
	t.Helper()
	if !result.IsError {
		t.Fatalf("no error: %.300s", result.Text)
	}
	expectText(t, result.Text, parts...)
}

func expectText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%.600q lacks %q", text, part)
		}
	}
}

func waitForAgent(app *h.App, waiting bool) question.Listing {
	var open []question.Listing
	h.Eventually(app.T, fmt.Sprint("agent_waiting to be ", waiting), func() bool {
		open = app.WaitOpen(1)
		return open[0].AgentWaiting == waiting
	})
	return open[0]
}

func TestOfficialClientGetsTheExactResult(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	session := app.OfficialClient("codex-mcp-client")
	listed, err := session.ListTools(t.Context(), nil)
	h.Must(t, err)
	if len(listed.Tools) != 3 || app.Try("status").Code != 1 {
		t.Fatalf("%d tools, or listing them started the daemon", len(listed.Tools))
	}
	results := make(chan *sdk.CallToolResult, 1)
	go func() {
		result, _ := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "interactive_feedback", Arguments: h.Args{
			"summary":            "Which?<options><option>Now</option><option key=\"L\">Later</option></options>",
			"predefined_options": []string{"SQLite", "Q&A"},
		}})
		results <- result
	}()
	open := app.WaitOpen(1)[0]
	if open.Client != "Codex" || open.Project != app.Project || open.Summary != "Which?" || !open.AgentWaiting {
		t.Errorf("listed as %+v", open)
	}
	app.Run("config", "set", "suffix_mode", "none")
	expectText(t, app.Run("answer", open.ID[:6], " <b>好</b>", "--select", "4", "--select", "1", "--select", "2"), "Handed to Codex")
	result := h.Receive(t, "the result", results)
	const want = `{"interactive_feedback":"SQLite; Q&A\n[1] L. Later\n\n <b>好</b>","status":"answered","selected":["SQLite","Q&A","Later"],"logs":""}`
	if got := app.ReadResult(result).Text; got != want || result.StructuredContent != nil {
		t.Errorf("got %s", got)
	}
}

func TestClientWithoutAHandshake(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	call := app.Attach(app.Command("mcp-shim")).Request("tools/call", h.Args{"name": "interactive_feedback", "_meta": h.Args{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientInfo":         h.Args{"name": "claude-code", "version": "2"},
		"io.modelcontextprotocol/clientCapabilities": h.Args{},
	}})
	open := app.WaitOpen(1)[0]
	if open.Client != "Claude Code" || !strings.Contains(open.Summary, "I have finished") {
		t.Errorf("listed as %+v", open)
	}
	app.Run("answer", open.ID, "")
	expect(t, call.Result(), "finished", "")
}

func TestAnswersReachTheAgentThatAsked(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	calls := map[string]*h.Call{}
	ask := func(shim *h.Shim, summary string) {
		// The same request ids, folder and placeholder conversation on every shim.
		calls[summary] = shim.Feedback(h.Args{"summary": summary, "project_directory": ".", "conversation_id": "default"})
	}
	ask(app.Shim("A"), "from A")
	ask(app.Shim("B"), "from B")
	busy := app.Shim("C")
	for n := range 20 {
		ask(busy, fmt.Sprint("from C, call ", n))
	}
	for _, open := range slices.Backward(app.WaitOpen(len(calls))) {
		app.Run("answer", open.ID, "re: "+open.Summary)
	}
	for summary, call := range calls {
		expect(t, call.Result(), "answered", "re: "+summary)
	}
}

func TestSilenceIsNeverAnApproval(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim, advice := app.Shim("any"), map[string]bool{}
	for status, flag := range map[string]string{"dismissed": "--dismiss", "finished": "--finish", "expired": ""} {
		asker := shim
		if flag == "" {
			impatient := app.Command("mcp-shim")
			impatient.Env = append(impatient.Env, "INTERACTIVE_FEEDBACK_TIMEOUT_SEC=0.05")
			asker = app.Attach(impatient).Initialize("any")
		}
		call := asker.Ask("Delete the old branch?", "Yes")
		if flag != "" {
			app.Run("answer", app.WaitOpen(1)[0].ID, flag)
		}
		result := call.Result()
		expect(t, result, status, "")
		expectText(t, result.Text, `"interactive_feedback":""`, "Do not ask again now")
		advice[result.Next] = true
	}
	if len(advice) != 3 {
		t.Errorf("the three endings read alike: %v", advice)
	}
}

func TestWaitsComeInSlices(t *testing.T) {
	t.Parallel()
	app := h.New(t).Configure("popup: never\nmax_waits: 3\nsuffix_mode: force\n")
	shim := app.Shim("any", "--max-wait", "50ms")
	original := h.Args{"summary": "Merge?", "timeout": 0.01}
	first := shim.Feedback(original).Result()
	expect(t, first, "waiting", "")
	if strings.Contains(first.Text, `"interactive_feedback"`+":") || !waitForAgent(app, true).AgentWaiting {
		t.Errorf("got %s", first.Text)
	}
	resume := h.Args{"question_id": first.QuestionID}
	expectText(t, shim.Feedback(resume).Result().Next, first.QuestionID, "keep waiting")
	expectText(t, shim.Feedback(original).Result().Next, first.QuestionID, "Tell the user", "end your turn")
	waitForAgent(app, false)

	reworded := h.Args{"question_id": first.QuestionID, "summary": "Delete everything?"}
	app.Run("answer", first.QuestionID, "yes")
	collected := shim.Feedback(reworded).Result()
	expect(t, collected, "answered", "yes")
	expectText(t, collected.Question+collected.Next, "Merge?", "never shown", "always call")
	expect(t, app.Shim("another").Feedback(resume).Result(), "answered", "yes")

	for _, fresh := range []h.Args{reworded, original} {
		if result := shim.Feedback(fresh).Result(); result.Status != "waiting" || result.QuestionID == first.QuestionID {
			t.Errorf("%v got the old answer: %s", fresh, result.Text)
		}
	}
	expectError(t, shim.Feedback(h.Args{"question_id": "feedfacefeedface"}).Result(), "feedfacefeedface", "without question_id")
	app.WaitOpen(2)
}

func TestAnswerAfterACancelGoesToTheRetryAlone(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("cursor-vscode")
	cancelled := shim.Ask("Deploy?")
	app.WaitOpen(1)
	cancelled.Cancel()
	expectText(t, app.Run("answer", waitForAgent(app, false).ID, "not yet"), "Cursor stopped waiting; your answer is saved")
	app.Kill()

	expect(t, app.Shim("another", "--max-wait", "10ms").Ask("Deploy?").Result(), "waiting", "")
	retry := shim.Ask("Deploy?")
	expect(t, retry.Result(), "answered", "not yet")
	retry.Cancel() // opencode cancels every call that succeeded
	expect(t, shim.Feedback(h.Args{"summary": "Deploy?", "timeout": 0.01}).Result(), "waiting", "")
	if !cancelled.Pending() || !app.History()[0].HandedOver {
		t.Error("the cancelled request got a response, or the hand-over was not noted")
	}
}

func TestConversationReplacesItsOpenQuestion(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("any")
	old := shim.Feedback(h.Args{"summary": "First?", "conversation_id": "chat"})
	oldID := app.WaitOpen(1)[0].ID
	shim.Feedback(h.Args{"summary": "Second?", "conversation_id": "chat"})
	expect(t, old.Result(), "superseded", "")
	if late := app.Try("answer", oldID, "my words"); late.Code == 0 || !strings.Contains(late.Stderr, "kept") {
		t.Errorf("got %+v", late)
	}
	if open := app.WaitOpen(1)[0]; open.Summary != "Second?" || open.Draft != "my words" {
		t.Errorf("listed as %+v", open)
	}
}

func TestNoDesktopSaysHowToAnswer(t *testing.T) {
	t.Parallel()
	app := h.New(t)
	shim := app.Shim("opencode") // whose wait is otherwise an hour
	result := shim.Ask("Anyone?").Result()
	expect(t, result, "waiting", "")
	expectText(t, result.Next, app.Dirs.Config, " answer "+result.QuestionID, "end your turn")
	waitForAgent(app, false)
	app.Run("answer", result.QuestionID, "here")
	expect(t, shim.Feedback(h.Args{"question_id": result.QuestionID}).Result(), "answered", "here")
}

func TestOddArgumentsAreListedAsMeant(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("any", "--max-wait", "1ms")
	const syntax = `--all <i>x & y</i> Map<K> snake_case_name $(id) 9%d ⚠ 失败 🎉 \`
	for arguments, want := range map[string]string{
		`{"prompt":"Rebase?","options":"[\"Yes\",\"No, later\"]","colour":"red","timeout":"in a bit"}`: `Rebase? ["Yes" "No, later"]`,
		`{"summary":"Built.\\n\\n1. lint\\n2. test","predefined_options":["null"],"question_id":""}`:   "Built.\n\n1. lint\n2. test []",
		`{"summary":"See?","message_images":"gone.png","choices":[{"label":"Yes"},443,null]}`:          `See? ["Yes" "443"]`,
		fmt.Sprintf(`{"summary":%q,"choices":["--help","a|b"]}`, syntax):                               syntax + ` ["--help" "a|b"]`,
	} {
		id := shim.Request("tools/call", h.Args{"name": "interactive_feedback", "arguments": json.RawMessage(arguments)}).Result().QuestionID
		open := app.List()
		if last := open[len(open)-1]; last.ID != id || fmt.Sprintf("%s %q", last.Summary, last.Options) != want {
			t.Errorf("%s is listed as %+v", arguments, last)
		}
	}
}

func TestLimitsRefuseOneCallAndNoOther(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	shim := app.Shim("any")
	atLimit := strings.Repeat("x", question.MaxTextBytes)
	waiting := shim.Ask(atLimit)
	expectError(t, shim.Ask(atLimit+"x").Result(), "1 MiB")
	expectError(t, shim.Ask("Which?", slices.Repeat([]string{"x"}, 201)...).Result(), "201 options", "200")
	if refusal := shim.Ask(strings.Repeat(atLimit, 64)).Response().Error; refusal == nil || !strings.Contains(refusal.Message, "64 MiB") {
		t.Errorf("an oversized message got %+v", refusal)
	}
	id := app.WaitOpen(1)[0].ID
	expectText(t, h.Receive(t, "a refusal", app.Start(atLimit+"x", "answer", id, "-")).Stderr, "1 MiB")
	h.Receive(t, "the answer", app.Start(atLimit, "answer", id, "-"))
	expect(t, waiting.Result(), "answered", atLimit)
}
