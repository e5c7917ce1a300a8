package config

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestEditsTouchOnlyTheirKey(t *testing.T) {
	const unset = "<unset>"
	for _, c := range []struct{ before, key, value, after string }{
		{"", "popup", "NEVER", "popup: never\n"},
		{"# only a comment", "sound", "off", "# only a comment\nsound: false\n"},
		{"# head\n\nsound:   true     # a\npopup: auto # b\n\n# c\ntheme:  dark\n", "popup", "inbox", "# head\n\nsound:   true     # a\npopup: inbox # b\n\n# c\ntheme:  dark\n"},
		{"images: {inline: true}  # a\n", "images.keep_days", "3", "images: {inline: true, keep_days: 3} # a\n"},
		{"push:\n  # why\n  after: 2m\n", "push.ntfy.topic", "007", "push:\n  # why\n  after: 2m\n  ntfy:\n    topic: \"007\"\n"},
		{"images: # a\nsound: true\n", "images.inline", "no", "images: # a\n  inline: false\nsound: true\n"},
		{"Images.Inline: true\nimages:\n  keep_days: 1\n", "images.inline", "no", "Images.Inline: false\nimages:\n  keep_days: 1\n"},
		{"{popup: auto, sound: true}\n", "popup", "never", "{popup: never, sound: true}\n"},
		{"---\nsound: true\n...\n", "popup", "never", "---\nsound: true\npopup: never\n...\n"},
		{"sound: true\r\n# a\r\n", "expire_after", "90", "sound: true\r\n# a\r\nexpire_after: 1m30s\r\n"},
		{"\ufeffsound: true\n", "sound", "0", "\ufeffsound: false\n"},
		{"quick_replies: [] # a\n", "quick_replies", `[{"label":"Ship","id":"s"},"plan"]`, "quick_replies: # a\n  - id: s\n    label: Ship\n  - id: plan\n"},
		{"", "quick_replies", "plan, Ship it", "quick_replies:\n  - id: plan\n  - id: Ship it\n    text: Ship it\n"},
		{"sound: true\npopup: never # a\ntheme: dark\n", "popup", unset, "sound: true\n# a\ntheme: dark\n"},
		{"images:\n  inline: false\n", "images.inline", unset, ""},
		{"sound: true\n", "popup", unset, "sound: true\n"},
	} {
		file := File{Path: fileWith(t, c.before)}
		if c.value == unset {
			must(t, file.Apply(map[string]*string{c.key: nil}, ""))
		} else {
			must(t, file.Set(c.key, c.value, ""))
		}
		if got := contents(t, file.Path); got != c.after {
			t.Errorf("%s=%s in %q:\n got %q\nwant %q", c.key, c.value, c.before, got, c.after)
		}
	}
}

// Whatever is set reads back, changes no other value, and loses no comment.
func TestRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	shop, blog := t.TempDir(), t.TempDir()
	starts := []string{"# c1\n", `# c1
popup: auto          # c2
quick_replies:       # c3
  - plan             # c4

images: {inline: true, target_kb: 0} # c5
remote: {listen: "", api_key: "",
         question_ttl: 5m}
push:
  # c6
  after: 2m          # c7
  ntfy:
    topic: t         # c8
    # c9
projects:            # c10
# c11
- path: '` + shop + `' # c12
  run_command: |
    make
    # not a comment
# c13
`}
	texts := []string{"", "x", "null", "~", "007", "true", "a: b", "# no", "[", "two\nlines", "a\n\n  b", "it's \"so\"", "发布 🚀", "*x", "a\tb", "a\u2028b", "a\r\nb", "\x1b[0m", "- x", "...", "a\n...\nb"}
	for round := range 30 {
		text := starts[round%2]
		for range 15 {
			field := Fields()[random.IntN(len(Fields()))]
			project := []string{"", shop, blog}[random.IntN(3)]
			word := texts[random.IntN(len(texts))]
			value := map[Kind]string{
				Bool: "false", Number: "100", Duration: "1m30s", Text: word, Path: shop, URL: "https://a.example/#b", Address: ":80",
				List: `["none"]`, Replies: Format([]QuickReply{{ID: "mine", Label: "Mine", Text: word}}),
			}[field.Kind]
			if field.Kind == Choice {
				value = field.Choices[1]
			}
			given := &value
			if random.IntN(3) == 0 {
				given = nil
			}
			if field.checkScope(project != "") != nil {
				continue
			}
			edit, err := newChange(field.Key, given, project)
			must(t, err)
			edited, err := edit.applyTo(text)
			must(t, err)
			checkEdit(t, text, edited, field, given, project)
			text = edited
		}
	}
}

func checkEdit(t *testing.T, text, edited string, field Field, value *string, project string) {
	t.Helper()
	fail := func(why any) { t.Fatalf("%s in %q: %v\n%s\n----\n%s", field.Key, project, why, text, edited) }
	before, _ := parse(text, "")
	after, problem := parse(edited, "")
	if problem != nil {
		fail(problem)
	}
	want, got := before.For(project).Values(), after.For(project).Values()
	origin := after.For(project).Origin(field.Key)
	if own := origin.Line > 0 && origin.Project == (project != ""); own != (value != nil) {
		fail(origin)
	}
	if value != nil && Format(got[field.Key]) != *value && field.Kind != List {
		fail(got[field.Key])
	}
	want[field.Key] = got[field.Key]
	if !reflect.DeepEqual(got, want) {
		fail("another key changed")
	}
	for n := 1; n <= 13; n++ {
		if comment := fmt.Sprintf("# c%d\n", n); strings.Count(text, comment) != strings.Count(edited, comment) {
			fail("lost " + comment)
		}
	}
}

func TestAnEditKeepsUTF16(t *testing.T) {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	before, _ := encoder.String("# 设置\r\n")
	after, _ := encoder.String("# 设置\r\npopup: never\r\n")
	file := File{Path: fileWith(t, before)}
	must(t, file.Set("popup", "never", ""))
	if got := contents(t, file.Path); got != after {
		t.Errorf("%q", got)
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	for _, c := range [][5]string{
		{"sound: true\n", "popup", "sideways", "", "auto, native, inbox, never"},
		{"sound: true\n", "popop", "never", "", "Did you mean popup?"},
		{"sound: true\n", "Images", "no", "", "images is a group"},
		{"sound: true\n", "projects", "[]", "", "--project DIR"},
		{"sound: true\n", "run_command", "make", "", "only be set for a project"},
		{"sound: true\n", "popup", "never", t.TempDir(), "all projects"},
		{"sound: true\n", "language", "en", "relative", "not a folder"},
		{"sound: true\n", "quick_replies", "[{", "", "must be a list"},
		{"sound: true\n", "remote.fallback_answer", strings.Repeat("x", MaxFileBytes), "", "too large"},
		{"sound: [\n", "popup", "never", "", "line 1"},
	} {
		file := File{Path: fileWith(t, c[0])}
		if err := file.Set(c[1], c[2], c[3]); err == nil || !strings.Contains(err.Error(), c[4]) || contents(t, file.Path) != c[0] {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}

func TestRacingEditsAreAllKept(t *testing.T) {
	file, root := File{Path: fileWith(t, "")}, t.TempDir()
	var editors sync.WaitGroup
	for n := range 8 {
		editors.Go(func() {
			if err := file.Set("run_command", "make", filepath.Join(root, fmt.Sprint(n))); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	if got := load(t, contents(t, file.Path)).Projects(); len(got) != 8 {
		t.Error(got)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, projects := range []int{20, 200} {
		b.Run(fmt.Sprint(projects, "-projects"), func(b *testing.B) {
			text := "popup: never\nprojects:\n"
			for n := range projects {
				text += fmt.Sprintf("  - {path: ~/work/%d, run_command: make, language: en}\n", n)
			}
			path := fileWith(b, text)
			for b.Loop() {
				_, err := Load(path)
				must(b, err)
			}
		})
	}
}
