package workflow

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"traybridge/e2e/harness"
)

func TestRulesAnswerAndAreLogged(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	app.PID()
	oneShots, log := besideConfig(app, oneShotFile), besideConfig(app, "feedback_log.txt")
	comment := read(oneShots)
	contains(t, comment+read(besideConfig(app, loopFile)), "# One-shot", "# Looping", "timeout_seconds|reply_text")
	write(t, oneShots, comment+"0|first | only\n")
	write(t, besideConfig(app, loopFile), "0.05|loop\n3600|much later\n")

	shim := app.Shim("cursor")
	first := shim.Ask("One?").Result()
	equal(t, first.Status+" "+first.Feedback, "auto_replied first | only")
	equal(t, shim.Ask("Two?").Result().Feedback, "loop")
	equal(t, read(oneShots), comment)
	equal(t, answer(app, shim.Ask("Three?"), "mine").Feedback, "mine")

	waitForText(t, log, "USER_REPLY")
	equal(t, regexp.MustCompile(`(?m)^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] `).ReplaceAllString(read(log), ""),
		"[AI_REQUEST] One?\n[AUTO_REPLY] first | only\n[AI_REQUEST] Two?\n[AUTO_REPLY] loop\n[AI_REQUEST] Three?\n[USER_REPLY] mine\n")
	app.Run("history", "clear")
	equal(t, read(log), "")
}

func TestAnEditAnswersAQuestionThatWasWaiting(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	call := app.Shim("cursor").Ask("Anyone?")
	app.WaitOpen(1)
	write(t, besideConfig(app, oneShotFile), "0|written later\n")
	equal(t, call.Result().Feedback, "written later")
}

func TestEachOneShotFiresOnceThroughRacesAndKills(t *testing.T) {
	t.Parallel()
	const shims, each = 4, 15
	app := harness.New(t)
	var want, got []string
	for n := range shims * each {
		want = append(want, fmt.Sprintf("rule %02d", n))
	}
	path := write(t, besideConfig(app, oneShotFile), "# keep\n0|"+strings.Join(want, "\n0|")+"\n0|spare\n")
	var agents []*harness.Shim
	for range shims {
		agents = append(agents, app.Shim("cursor"))
	}
	for round := range 3 {
		pid := app.PID()
		var calls []*harness.Call
		for n := range shims * each / 3 {
			calls = append(calls, agents[n%shims].Ask(fmt.Sprint("Question ", round, n)))
		}
		got = append(got, calls[0].Result().Feedback)
		kill(t, pid)
		for _, call := range calls[1:] {
			got = append(got, call.Result().Feedback)
		}
	}
	slices.Sort(got)
	equal(t, fmt.Sprint(got), fmt.Sprint(want))
	harness.Eventually(t, "the last removal", func() bool { return read(path) == "# keep\n0|spare\n" })
}

func TestImportedRulesStayPausedUntilSwitchedOn(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	contains(t, app.Try("import").Stderr, "traybridge import DIR")
	theirs := write(t, filepath.Join(app.Home, ".config", "com.relay.relay-mcp", oneShotFile), "\ufeff0|继续\r\nbad\r\n")
	call := app.Shim("cursor").Ask("Anyone?")
	app.WaitOpen(1)

	imported := app.Try("import")
	contains(t, imported.Stdout+imported.Stderr, "1 one-shot", "paused", "line 2")
	contains(t, app.Run("import", filepath.Dir(theirs)), "no rule that is not here already")
	app.Run("restart")
	contains(t, app.Run("auto-reply"), "paused", oneShotFile+": 1 rule\n")
	equal(t, call.Pending(), true)
	app.Run("auto-reply", "resume")
	equal(t, call.Result().Feedback, "继续")
	equal(t, read(theirs), "\ufeff0|继续\r\nbad\r\n")
}
