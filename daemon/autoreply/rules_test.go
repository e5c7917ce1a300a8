package autoreply

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "0|继续 | a # b\n\n  # note\n 1.5 | go on \n"
	want := []rule{{0, "继续 | a # b"}, {1500 * time.Millisecond, "go on"}}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, text := range []string{clean, "\ufeff" + clean, crlf, utf16(crlf), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSpace(clean)} {
		path := filepath.Join(t.TempDir(), LoopFile)
		write(t, path, text)
		if got := readRules(path, nil); !slices.Equal(got.rules, want) || len(got.problems) > 0 {
			t.Errorf("%q: %v %v", text, got.rules, got.problems)
		}
	}
}

func TestABadLineIsSkippedAndReported(t *testing.T) {
	for line, want := range map[string]string{
		"go on": "seconds|reply", "5｜继续": "seconds|reply", "5|": "no reply", "|go": "not a number", "-1|go": "not a number",
		"5m|go": "not a number", "1,5|go": "not a number", "99999999999999999999|go": "not a number", "0|caf\xe9": "UTF-8",
	} {
		got := parseRules("# comment\n"+line+"\n3|good\n", "f")
		if len(got.rules) != 1 || len(got.problems) != 1 || !strings.Contains(got.problems[0].Error(), "line 2") ||
			!strings.Contains(got.problems[0].Error(), want) {
			t.Errorf("%q: %v %v", line, got.rules, got.problems)
		}
	}
}

func TestRemovalTakesOneLineAndNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	others, endings := []string{"# 0|go", "", " 5|go", "bad \xff", "0|go on"}, []string{"\n", "\r\n"}
	some := func(choices []string) (text string) {
		for range random.IntN(4) {
			text += choices[random.IntN(len(choices))] + endings[random.IntN(2)]
		}
		return text
	}
	for range 500 {
		before, after := some(others), some(append(others, "0|go"))
		if got := without(before+" 0 | go"+endings[random.IntN(2)]+after, rule{0, "go"}); got != before+after {
			t.Fatalf("%q and %q gave %q", before, after, got)
		}
	}
}

func TestImport(t *testing.T) {
	relay, dir := t.TempDir(), t.TempDir()
	if _, err := Import(relay, dir); err == nil || Paused(dir) {
		t.Errorf("an empty folder: %v", err)
	}
	write(t, filepath.Join(relay, OneShotFile), utf16("# theirs\r\n0|again\r\n0|again\r\nbad\r\n"))
	write(t, filepath.Join(relay, LoopFile), "540|wait\n")
	write(t, filepath.Join(dir, OneShotFile), "# mine\n9|mine")
	got, err := Import(relay, dir)
	if err != nil || got.OneShot != 2 || got.Loop != 1 || len(got.Skipped) != 1 || !Paused(dir) {
		t.Errorf("%+v, %v", got, err)
	}
	if rules := fmt.Sprint(readRules(filepath.Join(dir, OneShotFile), nil).rules); rules != "[9|mine 0|again 0|again]" {
		t.Error(rules)
	}
	must(t, SetPaused(dir, false))
	if got, err := Import(relay, dir); err != nil || got.OneShot+got.Loop != 0 || Paused(dir) {
		t.Errorf("a second import: %+v, %v", got, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
}
