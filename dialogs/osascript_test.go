//go:build unix

package dialogs

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"
)

type alertStep map[string]string

const notCode = "\"); $.exit(0); //\n`${x}` \\u0041 <b>&amp; 中文 🙂"

func alertPrompt() Prompt {
	return Prompt{
		Title: notCode, Text: notCode,
		Options:      []string{"SQLite", notCode, "--force"},
		QuickReplies: []QuickReply{{Label: "OK", Text: "Looks good."}, {Label: "Finish"}},
		Inbox:        true,
	}
}

// launchAlert runs the real script in a fake osascript, in which a human takes these steps.
func launchAlert(t *testing.T, prompt Prompt, human ...alertStep) (output io.Reader, pid int) {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("the fake osascript needs Node.js")
	}
	run, err := alertProgram("testdata/osascript.cjs", prompt)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(strings.Join(run.args, " "), "中文") {
		t.Error("the prompt is in the arguments")
	}
	steps, _ := json.Marshal(append([]alertStep{}, human...))
	run.env = append(os.Environ(), "HUMAN="+string(steps))
	pipe, pid, err := launch(run, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pipe.Close() })
	return pipe, pid
}

func alertResult(output io.Reader) (Result, error) {
	printed, _ := io.ReadAll(output)
	reports, status, _ := splitStatus(printed)
	return formResult("osascript", reports, status)
}

func TestAlertResults(t *testing.T) {
	long := strings.Repeat("长", 1<<20/3)
	for name, test := range map[string]struct {
		draft  string
		ticked []int
		human  []alertStep
		want   Result
	}{
		"text stays text": {
			human: []alertStep{{"click": notCode}, {"click": "--force"}, {"type": notCode}, {"type": "🙃"}, {"key": "cmd+\r"}},
			want:  Result{Action: Send, Text: notCode + "🙃", Ticked: []int{1, 2}},
		},
		"a quick reply adds to an objection": {
			human: []alertStep{{"type": "Not the index."}, {"click": "OK"}, {"press": "Send"}},
			want:  Result{Action: Send, Text: "Not the index.\nLooks good."},
		},
		"Later keeps the draft": {
			draft: "half a", ticked: []int{0},
			human: []alertStep{{"type": " thought"}, {"press": "Later"}},
			want:  Result{Action: Later, Text: "half a thought", Ticked: []int{0}},
		},
		"Esc keeps the words":    {human: []alertStep{{"type": "wait"}, {"key": "\x1b"}}, want: Result{Action: Closed, Text: "wait"}},
		"Finish":                 {human: []alertStep{{"press": "Finish"}}, want: Result{Action: Finish}},
		"the inbox":              {human: []alertStep{{"press": "Open inbox"}}, want: Result{Action: OpenInbox}},
		"the longest reply":      {draft: long, human: []alertStep{{"press": "Send"}}, want: Result{Action: Send, Text: long}},
		"time runs out":          {human: []alertStep{{"timeUp": "now"}, {"press": "Send"}}, want: Result{Action: TimedOut}},
		"typing stops the clock": {human: []alertStep{{"type": "no"}, {"timeUp": "now"}, {"press": "Send"}}, want: Result{Action: Send, Text: "no"}},
		"a crash is no answer":   {human: []alertStep{{"type": "unsent"}, {"crash": "no window server"}}, want: Result{Text: "unsent"}},
		"nor is a system abort":  {human: []alertStep{{"type": "unsent"}}, want: Result{Text: "unsent"}},
	} {
		t.Run(name, func(t *testing.T) {
			prompt := alertPrompt()
			prompt.Draft, prompt.Ticked, prompt.Timeout = test.draft, test.ticked, time.Minute
			output, _ := launchAlert(t, prompt, test.human...)
			got, err := alertResult(output)
			if len(got.Ticked) == 0 {
				got.Ticked = nil
			}
			if !reflect.DeepEqual(got, test.want) || (err != nil) != (test.want.Action == "") {
				t.Errorf("got %q %.80q %v, %v", got.Action, got.Text, got.Ticked, err)
			}
		})
	}
}

func TestTerminatedAlertLeavesItsWords(t *testing.T) {
	output, pid := launchAlert(t, alertPrompt(), alertStep{"type": "unsent"}, alertStep{"wait": "for ever"})
	var seen strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(output, &seen)); !strings.Contains(seen.String(), "unsent") && lines.Scan(); {
		continue
	}
	terminate(pid)
	got, err := alertResult(io.MultiReader(strings.NewReader(seen.String()), output))
	if err == nil || got.Action != "" || got.Text != "unsent" {
		t.Errorf("got %+v, %v", got, err)
	}
}
