package dialogs

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

var laptop = screen{1366, 768, true}

func TestWrapping(t *testing.T) {
	for text, want := range map[string][]string{
		"one two three four":      {"one two", "three four"},
		"• one two three":         {"• one two", "   three"},
		"1. one two six":          {"1. one two", "    six"},
		"1.5 is too low":          {"1.5 is too", "low"},
		"abcdefghijklmnop":        {"abcdefghij", "klmnop"},
		"一二三四五。六七":                {"一二三四", "五。六七"},
		"a\n\n\tb\x00\r\nc\xff\n": {"a", "", "    b␀", "c\uFFFD"},
	} {
		if got, whole := wrap(text, 10, 9); !whole || !slices.Equal(got, want) {
			t.Errorf("wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrappingKeepsEveryCharacterInsideTheWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" ", "    ", "\n", "• ", "word", "漢", "。", "e\u0301", "🙂", "_", `\`, ".", strings.Repeat("x", 30)}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for range 2000 {
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		lines, whole := wrap(text.String(), 20, 1000)
		if !whole || widestOf(lines) > 20 || squeeze(strings.Join(lines, "")) != squeeze(text.String()) {
			t.Fatalf("wrap(%q) = %q", text.String(), lines)
		}
	}
}

func TestAnyPromptStaysOnTheScreenAndInsideAnArgument(t *testing.T) {
	prompt := Prompt{
		Text: strings.Repeat("漢字&", 1<<17), Notes: []string{"a note"}, Inbox: true,
		Options: slices.Repeat([]string{strings.Repeat("option\n", 500)}, 200),
	}
	for _, on := range []screen{laptop, {1366, 768, false}, {800, 600, true}} {
		page := layOut(prompt, on)
		if page.whole || page.width > on.width || page.height > on.height-screenMargin || !strings.HasSuffix(page.text, "read it all.\n\na note") {
			t.Errorf("on %v: %d×%d, whole %v, %q", on, page.width, page.height, page.whole, page.text)
		}
		if line := strings.Join(zenityArguments(prompt, page), " "); len(line) > 100_000 || !utf8.ValidString(line) || strings.Count(line, "FALSE") != 201 {
			t.Errorf("on %v: %d bytes of arguments, %d rows", on, len(line), strings.Count(line, "FALSE"))
		}
	}
}

func TestWhatFits(t *testing.T) {
	for _, c := range []struct {
		prompt Prompt
		whole  bool
	}{
		{Prompt{Text: strings.Repeat("line\n", 25)}, true},
		{Prompt{Text: strings.Repeat("line\n", 26)}, false},
		{Prompt{Text: "q", Draft: "two\nlines"}, false},
		{Prompt{Text: "q", Options: slices.Repeat([]string{"a"}, 50)}, true},
	} {
		if whole := layOut(c.prompt, laptop).whole; whole != c.whole {
			t.Errorf("%+v: whole = %v", c.prompt, whole)
		}
	}
}

func TestTheHintIsTrueOfItsDialog(t *testing.T) {
	const finish = "Sending nothing finishes the task"
	list, quick := []string{"a"}, []QuickReply{{Label: "OK", Text: "Fine."}, {Label: "Finish"}}
	for _, c := range []struct {
		prompt     Prompt
		zenity3    bool
		send, hint string
	}{
		{Prompt{Options: list}, true, "Send", "Keys: → first, then ↑ ↓ and Space  ·  " + finish},
		{Prompt{Options: list}, false, "_Send", "Enter ticks  ·  Alt+S sends  ·  " + finish},
		{Prompt{QuickReplies: quick}, true, "Send", "↓ quick replies  ·  " + finish},
		{Prompt{QuickReplies: quick[1:]}, true, "Send", finish},
		{Prompt{QuickReplies: quick, Ticked: []int{0}}, true, "Send", "↓ quick replies"},
	} {
		if page := layOut(c.prompt, screen{1366, 768, c.zenity3}); page.send != c.send || page.hint != c.hint {
			t.Errorf("%+v: %q and %q", c, page.send, page.hint)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	startsOne := func(args []string, start string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, start+"\n") })
	}
	prompt := Prompt{Text: `a_b C:\new <i>&`, QuickReplies: []QuickReply{{Label: "--help"}}}
	if args := zenityArguments(prompt, layOut(prompt, laptop)); !startsOne(args, `--text=a__b C:\\new <i>&`) || slices.Contains(args, "--help") {
		t.Errorf("entry: %q", args)
	}
	prompt.Options = []string{"--force"}
	if args := zenityArguments(prompt, layOut(prompt, laptop)); !startsOne(args, `--text=a_b C:\\new &lt;i&gt;&amp;`) || slices.Contains(args, "--force") {
		t.Errorf("list: %q", args)
	}
}

func TestOnlySendAnswers(t *testing.T) {
	entry, list := Prompt{Inbox: true}, Prompt{Options: []string{"a", "b"}}
	for _, c := range []struct {
		prompt Prompt
		output string
		status int
		want   Result
	}{
		{entry, "two\nlines\n", exitOK, Result{Action: Send, Text: "two\nlines"}},
		{entry, "Open inbox\n", exitOK, Result{Action: Send, Text: "Open inbox"}},
		{entry, "Open inbox\n", exitEsc, Result{Action: OpenInbox}},
		{entry, "Open inbox\n", exitExtra, Result{Action: OpenInbox}},
		{entry, "", exitEsc, Result{Action: Closed}},
		{entry, "", exitCancel, Result{Action: Later}},
		{entry, "hal\n", exitTimeout, Result{Action: TimedOut, Text: "hal"}},
		{list, "1\n", exitOK, Result{Action: Send, Ticked: []int{1}}},
		{list, "0,words\n", exitOK, Result{Action: AddWords, Ticked: []int{0}}},
		{entry, "", exitOK, Result{}},
		{entry, "", 1, Result{}},
		{entry, "", 139, Result{}},
	} {
		got, err := interpret(c.prompt, c.output, c.status)
		if !reflect.DeepEqual(got, c.want) || (err != nil) != (c.want.Action == "") {
			t.Errorf("%q, exit %d: %+v, %v", c.output, c.status, got, err)
		}
	}
	for _, unsure := range []string{"Open inbox\n", "half", strings.Repeat("long\n", 1000)} {
		if _, known := certain(entry, unsure); known {
			t.Errorf("%.20q was taken for Send", unsure)
		}
	}
	if _, known := certain(Prompt{Timeout: time.Second}, "hal\n"); known {
		t.Error("a time-out was taken for Send")
	}
}
