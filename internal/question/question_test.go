package question

import (
	"cmp"
	"slices"
	"testing"
)

func TestUnescapeBreaks(t *testing.T) {
	for given, want := range map[string]string{
		`Done.\n\n- tests pass\n- docs`:               "Done.\n\n- tests pass\n- docs",
		`Steps:\r\n1. build\r\n2. ship`:               "Steps:\n1. build\n2. ship",
		`It builds.\nShall I merge?`:                  "It builds.\nShall I merge?",
		`完成了。\n要继续吗？`:                                 "完成了。\n要继续吗？",
		`Wrote C:\new\tools.\n\nSay \"yes\".`:         "Wrote C:\\new\\tools.\n\nSay \"yes\".",
		"Done.\\n\\nKeep `\\n` there?":                "Done.\n\nKeep `\\n` there?",
		"See:\\n```go\\n\\tprint(\"a\\\\n\")\\n```":   "See:\n```go\n\tprint(\"a\\n\")\n```",
		`Wrote C:\new\tools\_out and D:\nData`:        "",
		`Split on \n\n or on "\n\n"?`:                 "",
		"Is `a\\n\\nb` two paragraphs?":               "",
		`Copied to \\server\new\notes`:                "",
		`The file is src\node_modules\nan\index.js`:   "",
		"A real break\nmeans that a.\\n\\nb is meant": "",
	} {
		if got := UnescapeBreaks(given); got != cmp.Or(want, given) {
			t.Errorf("%q became %q", given, got)
		}
	}
}

func TestFeedback(t *testing.T) {
	request := Request{Groups: []Group{
		{Predefined: true, Options: []Option{{Label: "SQLite"}, {Label: "Add tests"}}},
		{Options: []Option{{Key: "A", Label: "Now"}, {Key: "B", Label: "Later"}}},
		{Options: []Option{{Key: "X", Label: "Docs"}}},
	}}
	for want, reply := range map[string]Reply{
		"  as typed\n":                                     {Text: "  as typed\n"},
		"SQLite; Add tests\n\nbut keep the flag":           {Selected: []int{1, 0}, Text: "but keep the flag"},
		"Add tests\n[1] A. Now\n[1] B. Later\n[2] X. Docs": {Selected: []int{4, 3, 2, 1, 1}},
	} {
		if got := request.Feedback(reply); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := request.Chosen(Reply{Selected: []int{4, 0}}); !slices.Equal(got, []string{"SQLite", "Docs"}) {
		t.Errorf("chosen: %q", got)
	}
}

func TestOrigin(t *testing.T) {
	for project, want := range map[string]string{
		"/srv/sam's app/": "sam's app · Cursor", `D:\work\R&D_new`: "R&D_new · Cursor", `/srv/a\b`: `a\b · Cursor`,
		"/": "/ · Cursor", "": "Cursor", "/srv/two\nlines\x00": "two lines · Cursor",
	} {
		if got := (&Request{Project: project, Client: "Cursor"}).Origin(); got != want {
			t.Errorf("%q: got %q", project, got)
		}
	}
}

func TestTextCannotDriveATerminal(t *testing.T) {
	const text = " a\x1b[2J\r\nb\tc\u009b\rd "
	if got := Printable(text); got != " a␛[2J\nb\tc\ufffd␍d " {
		t.Errorf("Printable: %q", got)
	}
	if got := Excerpt(text, 9); got != "a [2J b c…" {
		t.Errorf("Excerpt: %q", got)
	}
}
