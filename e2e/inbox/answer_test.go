package inbox

import (
	"strings"
	"testing"
	"time"

	"traybridge/e2e/harness"
)

func TestAnswerWithOptionsByKeyboard(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.WaitFor(".placeholder", "Nothing is waiting")
	call := s.shim.Ask(`Which store? <options title="Database"><option description="No server">SQLite</option><option key="P">Postgres</option></options>`, "Add tests", "Add docs")
	showing(s.Page, "Which store?")
	s.Until(`document.title === '(1) Inbox · traybridge'`)
	for _, shown := range []string{"shop", "Cursor", "now", "Waiting"} {
		s.WaitFor(".item", shown)
	}
	s.WaitFor("legend", "Database")
	s.WaitFor(".option", "ASQLite No server")
	expect(t, "ticked at first", s.Eval(`document.querySelectorAll('.option :checked').length`), any(0.0))

	s.Press("Alt+1", "Alt+2", "Alt+2", "Alt+4", "o", "k", "Enter")
	s.Type("  多行 <b>")
	s.Press("Meta+Enter")
	expectAnswer(t, call, "Add tests\n[1] P. Postgres\n\nok\n  多行 <b>")
	s.WaitFor(".outcome", "Handed to Cursor")
	s.Until(`document.title === 'Inbox · traybridge'`)
}

func TestEachEndingHasItsOwnResult(t *testing.T) {
	t.Parallel()
	s := open(t)
	holdClock(s.Page)
	for _, ending := range []struct {
		name, typed, status string
		end                 func()
	}{
		{"Finish", "don't deploy yet", "finished", func() { s.Click("button", "Finish") }},
		{"Dismiss", "nor this", "dismissed", func() { s.Press("Alt+w") }},
		{"Send with nothing", "", "finished", func() { s.Click("button.send") }},
	} {
		call := s.ask("Delete the old branch? " + ending.name)
		advanceClock(s.Page, time.Minute)
		s.Type(ending.typed)
		ending.end()
		result := call.Result()
		expect(t, ending.name, result.Status+result.Feedback, ending.status)
		expect(t, "words kept after "+ending.name, s.app.History()[0].Draft, ending.typed)
		s.WaitFor(".outcome")
	}
}

func TestInputMethodNeverSends(t *testing.T) {
	t.Parallel()
	s := open(t)
	call := s.ask("Name?")
	s.Call("Input.imeSetComposition", harness.Args{"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
	for _, keys := range []string{"Enter", "Ctrl+Enter"} {
		confirm := harness.KeyDown(keys)
		confirm["type"], confirm["text"] = "rawKeyDown", ""
		s.Call("Input.dispatchKeyEvent", confirm)
	}
	s.Type("你好")
	// Safari's confirming key comes after the composition has ended.
	safari := harness.KeyDown("Ctrl+Enter")
	safari["windowsVirtualKeyCode"] = 229
	s.Call("Input.dispatchKeyEvent", safari)
	s.Type("！")
	s.Press("Ctrl+Enter")
	expectAnswer(t, call, "你好！")
}

func TestNewQuestionTakesNeitherFocusNorDraft(t *testing.T) {
	t.Parallel()
	s := open(t)
	same := func(summary string) harness.Args {
		return harness.Args{"summary": summary, "project_directory": ".", "conversation_id": "default"}
	}
	first := s.shim.Feedback(same("From chat A"))
	showing(s.Page, "From chat A")
	s.Type("for ")
	second := s.app.Shim("cursor-vscode").Feedback(same("From chat B"))
	s.WaitFor(".item.new", "From chat B")
	s.Type("A")

	s.Press("Alt+ArrowDown")
	showing(s.Page, "From chat B")
	expect(t, "B's draft", s.Text(replyBox), "")
	s.Type("for B")
	s.Press("Escape", "k", "Enter")
	showing(s.Page, "From chat A")
	s.Press("Ctrl+Enter")
	expectAnswer(t, first, "for A")
	s.WaitFor(".toast", "Handed to Cursor")

	showing(s.Page, "From chat B")
	s.Type(" too")
	s.Press("Ctrl+Enter")
	expectAnswer(t, second, "for B too")
}

func TestStrayKeysAndDoubleClicksEndNothing(t *testing.T) {
	t.Parallel()
	s := open(t)
	holdClock(s.Page)
	first := s.ask("First?")
	s.Press(" ", "Enter", " ", "Ctrl+Enter", "Alt+q")
	s.Click(".toast", "only just come up")
	second := s.shim.Ask("Second?")
	s.WaitFor(".item", "Second?")

	advanceClock(s.Page, time.Minute)
	s.Fill(replyBox, "yes")
	s.Click("button.send")
	expectAnswer(t, first, "yes")
	showing(s.Page, "Second?")
	s.Click("button.send")
	s.WaitFor(".toast", "only just come up")
	s.Press("Ctrl+Enter")

	advanceClock(s.Page, time.Minute)
	held := harness.KeyDown("Ctrl+Enter")
	held["autoRepeat"] = true
	s.Call("Input.dispatchKeyEvent", held)
	s.Type("meant")
	s.Press("Ctrl+Enter")
	expectAnswer(t, second, "meant")
}

func TestQuestionEndingUnderTheUsersHands(t *testing.T) {
	s := open(t)
	first := s.ask("First?")
	second := s.shim.Ask("Second?")
	id := s.app.WaitOpen(2)[0].ID
	s.Type("yes, delete")
	s.waitSaved("yes, delete")
	s.app.Run("answer", id, "no")
	expectAnswer(t, first, "no")
	s.WaitFor(".outcome", "did not reach the agent")

	s.Type(" it all")
	s.Press("Ctrl+Enter")
	s.WaitFor(".toast", "already ended")
	s.Click(".outcome button", "Copy")
	expect(t, "copied", clipboard(s.Page), "yes, delete it all")
	s.Click(".outcome button", "Next question")
	showing(s.Page, "Second?")
	expect(t, "the next question's draft", s.Text(replyBox), "")
	expect(t, "the next question is open", second.Pending(), true)
	harness.Eventually(t, "the words in the history", func() bool { return s.app.History()[0].Draft == "yes, delete it all" })
}

func TestReplacedQuestionPassesOnWordsButNoTicks(t *testing.T) {
	t.Parallel()
	s := open(t)
	turn := func(summary string) *harness.Call {
		return s.shim.Feedback(harness.Args{"summary": summary, "conversation_id": "chat", "predefined_options": []string{summary}})
	}
	turn("Keep the table")
	showing(s.Page, "Keep the table")
	s.Press("Alt+1")
	s.Type("go on")
	s.waitSaved("Keep the table\n\ngo on")
	newer := turn("Drop the table")
	s.WaitFor(".outcome", "moved to the newer question")
	s.Press("Ctrl+Enter")
	s.WaitFor(".toast", "already ended")
	expect(t, "the newer question is open", newer.Pending(), true)

	s.Click(".outcome button", "Newer question")
	showing(s.Page, "Drop the table")
	s.Press("Ctrl+Enter")
	expectAnswer(t, newer, "go on")
}

func TestAnswerAfterACancelIsKeptForARetry(t *testing.T) {
	s := open(t)
	call := s.ask("Proceed?")
	s.Type("only on staging")
	call.Cancel()
	s.WaitFor(".presence", "Cursor stopped waiting")
	s.Press("Ctrl+Enter")
	s.WaitFor(".outcome", "your answer is saved")
	if strings.Contains(s.Text(".reader"), "Handed") {
		t.Error("said to be handed over")
	}
	s.Press("Alt+c")
	expect(t, "copied", clipboard(s.Page), "only on staging")

	expectAnswer(t, s.shim.Ask("Proceed?"), "only on staging")
	s.WaitFor(".outcome", "Handed to Cursor")
	expect(t, "nothing was written for the cancelled call", call.Pending(), true)
}

func TestQuestionOutlastsItsCall(t *testing.T) {
	t.Parallel()
	s := open(t)
	waiting := s.shim.Feedback(harness.Args{"summary": "Take your time", "timeout": 1}).Result()
	expect(t, "status", waiting.Status, "waiting")
	showing(s.Page, "Take your time")
	s.Type("done")
	s.Press("Ctrl+Enter")
	s.WaitFor(".outcome", "has yet to collect it")
	expectAnswer(t, s.shim.Feedback(harness.Args{"question_id": waiting.QuestionID}), "done")
	s.WaitFor(".outcome", "Handed to Cursor")
}

func TestReplyOverTheLimitIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	s := open(t)
	call := s.ask("Paste it")
	s.Eval(`((box) => { box.value = ('x'.repeat(1023) + '\n').repeat(1025); box.dispatchEvent(new Event('input')); })(document.activeElement)`)
	s.WaitFor(".composer .error", "the limit is 1 MiB")
	s.Press("Ctrl+Enter")
	s.WaitFor(".toast", "the limit is 1 MiB")
	expect(t, "length kept", s.Eval("document.activeElement.value.length"), any(1025.0*1024))
	s.Fill(replyBox, "short")
	s.WaitGone(".composer .error")
	s.Press("Ctrl+Enter")
	expectAnswer(t, call, "short")
}
