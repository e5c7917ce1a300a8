package configfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"traybridge/internal/i18n"
)

func parse(t *testing.T, name, text string) *Document {
	t.Helper()
	d, err := Parse(name, text)
	check(t, err)
	return d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, d *Document, want string) {
	t.Helper()
	if d.Text() != want {
		t.Fatalf("got %q, want %q", d.Text(), want)
	}
}

func TestSetFollowsTheLayoutAndDeleteUndoesIt(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"a.json", `{"s":{"a":1}}`, `{"s":{"a":1, "us": {"k": 2}}}`},
		{"a.json", "{\n\t\"s\": {}\n}", "{\n\t\"s\": {\n\t\t\"us\": {\n\t\t\t\"k\": 2\n\t\t}\n\t}\n}"},
		{"a.json", "{\"s\": {\n \"a\": 1 // one, two\n}}", "{\"s\": {\n \"a\": 1, // one, two\n \"us\": {\n   \"k\": 2\n }\n}}"},
		{"a.json", "{\"s\": {\"a\": 1 /* , */ ,}} // end", "{\"s\": {\"a\": 1, \"us\": {\"k\": 2} /* , */ ,}} // end"},
		{"a.json", `{"s": {"a": 1}, "s": {}}`, `{"s": {"a": 1}, "s": {"us": {"k": 2}}}`},
		{"a.toml", "", "[s.us]\nk = 2\n"},
		{"a.toml", "a = 1", "a = 1\n\n[s.us]\nk = 2"},
		{"a.toml", "s.a.k = 1\r\n# end\r\n", "s.a.k = 1\r\n# end\r\n\r\n[s.us]\r\nk = 2\r\n"},
		{"a.toml", "s = { a = { k = 1 } } # all\n", "s = { a = { k = 1 }, us.k = 2 } # all\n"},
		{"a.toml", "a = 1\r\nb = 1\n", "a = 1\r\nb = 1\n\n[s.us]\nk = 2\n"},
		{"a.toml", "s = {}\n", "s = {us.k = 2}\n"},
		{"a.toml", "t = '''\n[s.us]\n'''\n", "t = '''\n[s.us]\n'''\n\n[s.us]\nk = 2\n"},
	} {
		d := parse(t, c.name, c.before)
		check(t, d.Set(Path{"s", "us", "k"}, "2"))
		wantText(t, d, c.after)
		check(t, d.Delete(Path{"s", "us"}))
		wantText(t, d, c.before)
	}
}

func TestEveryWayToWriteATOMLTable(t *testing.T) {
	for _, c := range []struct{ before, after, without string }{
		{"[ s . \"us\" ] # ours\n  a = 1 # one\n\n# next\n[t]\n", "[ s . \"us\" ] # ours\n  a = 1 # one\n  k = 2\n\n# next\n[t]\n", "\n# next\n[t]\n"},
		{"[s]\nus = { a = 1 }\nb = 1\n", "[s]\nus = { a = 1, k = 2 }\nb = 1\n", "[s]\nb = 1\n"},
		{"[s]\nus.a = 1\nb = 1\n", "[s]\nus.a = 1\nb = 1\nus.k = 2\n", "[s]\nb = 1\n"},
		{"[s.us.env]\nA = '1'\n[t]\n", "[s.us.env]\nA = '1'\n[t]\n\n[s.us]\nk = 2\n", "[t]\n"},
		{"[s.us]\nk = [\n 1,\n] # old\n[t]\n", "[s.us]\nk = 2 # old\n[t]\n", "[t]\n"},
	} {
		d := parse(t, "a.toml", c.before)
		check(t, d.Set(Path{"s", "us", "k"}, "2"))
		wantText(t, d, c.after)
		check(t, d.Delete(Path{"s", "us"}))
		wantText(t, d, c.without)
	}
}

// randomItems writes a list's or table's inside with any spacing, comments and last comma.
func randomItems(random *rand.Rand, comments []string, item func(i int) string) string {
	gaps := append([]string{"", "", " ", "\n", "\n  ", "\n\n\t", " \n"}, comments...)
	gap := func() string { return gaps[random.IntN(len(gaps))] + gaps[random.IntN(len(gaps))] }
	text, count := gap(), random.IntN(4)
	for i := range count {
		text += item(i) + gap()
		if i < count-1 || random.IntN(2) == 0 {
			text += "," + gap()
		}
	}
	return text
}

func TestEditsChangeNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	element := func(i int) string { return fmt.Sprintf(`"%d,]// #"`, i) }
	member := func(i int) string { return fmt.Sprintf(`"m%d": %d`, i, i) }
	for range 1500 {
		comments := []string{"// NOTE, }\n", "/* NOTE, ] */"}
		name, text := "a.json", `{"list": [`+randomItems(random, comments, element)+`], "s": {`+randomItems(random, comments, member)+"}}"
		if random.IntN(3) == 0 {
			name, text = "a.toml", "list = ["+randomItems(random, []string{"# NOTE, ]\n"}, element)+"]\n[s]\nm0 = 0\n"
		}
		if random.IntN(2) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		value := string([]rune{'"', '\\', rune(random.IntN(0x100)), rune(0x2000 + random.IntN(0x40)), '😀'})
		d := parse(t, name, text)
		want := Encode(d.Get(nil))
		list := Path{"list"}

		check(t, d.Append(list, value))
		check(t, d.Set(Path{"s", "us", "k"}, Encode(value)))
		if items := d.Strings(list); items[len(items)-1] != value || d.Get(Path{"s", "us", "k"}) != value {
			t.Fatalf("%q became %q", text, d.Text())
		}
		check(t, d.Drop(list, value))
		check(t, d.Delete(Path{"s", "us"}))
		if Encode(d.Get(nil)) != want {
			t.Fatalf("%q became %q", text, d.Text())
		}

		// Items at the start and in the middle go as cleanly as the last.
		for items := d.Strings(list); len(items) > 0; items = d.Strings(list) {
			check(t, d.Drop(list, items[random.IntN(len(items))]))
			if len(d.Strings(list)) != len(items)-1 {
				t.Fatalf("%q became %q", text, d.Text())
			}
		}
		check(t, d.Delete(Path{"s", "m0"}))
		if strings.Count(d.Text(), "NOTE") != strings.Count(text, "NOTE") {
			t.Fatalf("%q lost a comment: %q", text, d.Text())
		}
	}
}

func TestAFileSavedMeanwhileIsNotOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	f, err := Open(path)
	check(t, err)
	check(t, f.Writable())
	check(t, os.WriteFile(path, []byte("{}"), 0o600))
	if err := f.Writable(); !i18n.HasKey(err, "install.error.changed") {
		t.Errorf("got %v", err)
	}
}
