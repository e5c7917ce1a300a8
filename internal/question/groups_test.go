package question

import (
	"fmt"
	"html"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitGroups(t *testing.T) {
	const block = "<options><option>a</option></options>"
	justA := []Group{{Options: []Option{{Key: "A", Label: "a"}}}}
	for name, test := range map[string]struct {
		summary, shown string
		groups         []Group
	}{
		"attributes in any quoting and case": {
			"Pick.\r\n<OPTIONS Title='a > b'>\r\n <option key=S description=\"No &quot;server&quot;\">SQLite</option>\r\n <Option>\n Postgres\n</Option>\r\n</options >\r\nThanks.",
			"Pick.\n\nThanks.",
			[]Group{{Title: "a > b", Options: []Option{{"S", "SQLite", `No "server"`}, {"B", "Postgres", ""}}}},
		},
		"bare markup in labels": {
			"<options><option>a < b & Vec<T></option><option>?x=1&copy=2 &amp; `<option>`</option></options>", "",
			[]Group{{Options: []Option{{"A", "a < b & Vec<T>", ""}, {"B", "?x=1&copy=2 & `<option>`", ""}}}},
		},
		"inside a sentence":        {"Take " + block + " or not", "Take or not", justA},
		"after a closed fence":     {"```\nx\n```\n" + block, "```\nx\n```", justA},
		"after a lone backtick":    {"it`s\n\n" + block + "\n\n`", "it`s\n\n`", justA},
		"after a broken block":     {"<options><option>x\n" + block, "<options><option>x", justA},
		"code span":                {summary: "Is `" + block + "` right?"},
		"double code span":         {summary: "Is `` ` " + block + "`` right?"},
		"tilde fence":              {summary: "~~~\n" + block + "\n~~~"},
		"fence in a longer fence":  {summary: "````\n```\n" + block + "\n```\n````"},
		"fence in a list":          {summary: "1. ```html\n\n   " + block + "\n   ```"},
		"fence left open":          {summary: "```\n\n" + block},
		"block left open":          {summary: "<options><option>a</option>"},
		"option left open":         {summary: "<options><option>a<option>b</option></options>"},
		"words between options":    {summary: "<options><option>a</option> or <option>b</option></options>"},
		"no options":               {summary: "<options></options>"},
		"another tag of like name": {summary: "<optionset><option>a</option></optionset>"},
	} {
		if test.groups == nil {
			test.shown = test.summary
		}
		if shown, groups := SplitGroups(test.summary); shown != test.shown || !reflect.DeepEqual(groups, test.groups) {
			t.Errorf("%s: got %q, %+v", name, shown, groups)
		}
	}
}

func TestDefaultKeysGoPastZ(t *testing.T) {
	_, groups := SplitGroups("<options>" + strings.Repeat("<option>x</option>", 28) + "</options>")
	if options := groups[0].Options; options[25].Key != "Z" || options[26].Key != "AA" || options[27].Key != "AB" {
		t.Errorf("got %v", options[25:])
	}
}

func TestWrittenGroupsReadBack(t *testing.T) {
	word := rapid.StringMatching(`[a-z<>&"'|中🚀]([a-z<>&"' =/]{0,8}[a-z;])?`)
	rapid.Check(t, func(t *rapid.T) {
		summary, want := "Start.", []Group(nil)
		for range rapid.IntRange(1, 3).Draw(t, "groups") {
			group := Group{Title: word.Draw(t, "title")}
			summary += fmt.Sprintf("\n<options title=\"%s\">", html.EscapeString(group.Title))
			for i := range rapid.IntRange(1, 4).Draw(t, "options") {
				option := Option{defaultKey(i), word.Draw(t, "label"), word.Draw(t, "description")}
				summary += fmt.Sprintf("<option description='%s'>%s</option>", html.EscapeString(option.Description), html.EscapeString(option.Label))
				group.Options = append(group.Options, option)
			}
			summary, want = summary+"</options>", append(want, group)
		}
		if shown, groups := SplitGroups(summary); shown != "Start." || !reflect.DeepEqual(groups, want) {
			t.Fatalf("%q gave %q, %+v", summary, shown, groups)
		}
	})
}

func FuzzSplitGroups(f *testing.F) {
	f.Add("Pick.\n<options title=\"T\"><option key='K'>a & b</option></options> `x`")
	f.Add("```\n<options><option>a</option></options>\n```<options><option>")
	f.Fuzz(func(t *testing.T, summary string) {
		shown, groups := SplitGroups(summary)
		if (groups == nil) != (shown == summary) || len(shown) > len(summary) {
			t.Fatalf("text changed without a group, or the reverse: %q, %+v", shown, groups)
		}
		for _, option := range (&Request{Groups: groups}).Options() {
			if option.Key == "" || strings.TrimSpace(option.Label) == "" {
				t.Fatalf("blank option %+v", option)
			}
		}
	})
}

func BenchmarkSplitGroups(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Some `code` and </b> words.\n", "unclosed": "<options><option>", "backticks": "` `` ``` </", "options": "<option>a</option>",
	} {
		for _, size := range []int{100 << 10, 1 << 20} {
			summary := "</><options>" + strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size>>10, "KiB"), func(b *testing.B) {
				for b.Loop() {
					SplitGroups(summary)
				}
			})
		}
	}
}
