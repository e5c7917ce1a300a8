package runner

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"traybridge/internal/question"
)

func printed(t testing.TB, raw string) *output {
	t.Helper()
	o := &output{path: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(o.path)
	if err != nil {
		t.Fatal(err)
	}
	o.collect(iotest.HalfReader(strings.NewReader(raw)), log)
	return o
}

func TestPlainText(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b[0m 测试\r\n":                "FAIL 测试\n",
		"10%\r50%\r100%\ndone":                        "100%\ndone",
		"wait\x1b[1G\x1b[0Kok\n":                      "ok\n",
		"\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\!\n": "link!\n",
		"\x1b]0;title\aa\x00b\x1b(B\tc\x1b[?25h\n":    "ab\tc\n",
		"cut \x1b[3":                     "cut ",
		"a\n\bbusy 转\b/\b-\b\x1b[1mok\n": "a\nbusy ok\n",
		"a\nb\n\x1b[2A\x1b[2K\r1%\r\x1b[2B\x1b[1A\x1b[2K\r2%\r\x1b[1Bdone\n": "a\nb\ndone\n",
		"a\nb\n\x1b7\x1b[2A1%\r\x1b8done\n":                                  "a\nb\ndone\n",
	} {
		o := printed(t, raw)
		logged, _ := os.ReadFile(o.path)
		if got, _ := o.plainTail(100); got != want || string(logged) != want {
			t.Errorf("%q: tail %q, log %q, want %q", raw, got, logged, want)
		}
	}
	if got, _ := printed(t, "a\n1/2\nbusy\n\x1b[2A\x1b[2K2/2\n").plainTail(100); got != "a\n2/2\n" {
		t.Errorf("a redrawn display: %q", got)
	}
}

func TestStyles(t *testing.T) {
	got := printed(t, "a\x1b[1;92mb\n\x1b[22;38;5;196;48;2;1;2;3mc\x1b[39;4md\x1b[me\n").update(new(cursor)).Lines
	want := []Line{
		{Spans: []Span{{Text: "a"}, {"b", Style{Colour: "10", Bold: true}}}},
		{Spans: []Span{{"c", Style{Colour: "#ff0000", Background: "#010203"}}, {"d", Style{Background: "#010203", Underline: true}}, {Text: "e"}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	for parameters, want := range map[string]Style{
		"7": {Inverse: true}, "7;27": {}, "4:3": {Underline: true}, "1;4;4:0": {Bold: true},
		"38:2::1:2:3": {Colour: "#010203"}, "58;5;1": {}, ">4;2": {},
	} {
		var style Style
		if style.apply(parameters); style != want {
			t.Errorf("%s: %+v", parameters, style)
		}
	}
}

func TestLevels(t *testing.T) {
	for want, lines := range map[string][]string{
		"error":   {"main.c:3: error: no", "--- FAIL: TestX", "error[E0308]: types", "TypeError: x", "npm ERR! code", "2 failed, 0 warnings", "编译失败"},
		"warning": {"warning: unused", "0 errors, 3 warnings", "DeprecationWarning: old"},
		"":        {"ok  shop/errors 0.1s", "errors.go", "12 passed, 0 failed", "Failures: 0", "terror", "no errors"},
	} {
		for _, line := range lines {
			if got := level(line); got != want {
				t.Errorf("%q is %q, want %q", line, got, want)
			}
		}
	}
}

// However the output is cut into reads, the window ends up with the same lines.
func TestUpdatesAddUpToTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "界", "\n", "\n", "\r", "\x1b[31m", "\x1b[0m", "\x1b[1A", "\x1b[2K", "\x1b]0;t\a", "\x1b", "\xff", "\x1b[38;5m"}
	for range 500 {
		var raw string
		for range 30 {
			raw += pieces[random.IntN(len(pieces))]
		}
		var o output
		var at cursor
		var last Update
		shown := []Line{}
		for chunk := range slices.Chunk([]byte(raw), 1+random.IntN(7)) {
			o.add(chunk)
			last = o.update(&at)
			shown = append(shown[:max(0, len(shown)-last.Erase)], last.Lines...)
		}
		whole := o.update(new(cursor))
		if !reflect.DeepEqual(shown, whole.Lines) || !reflect.DeepEqual(last.Unfinished, whole.Unfinished) {
			t.Fatalf("%q:\n%+v\n%+v", raw, shown, whole.Lines)
		}
		if text, _ := o.plainTail(20); !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\r\a") || len(text) > 20 {
			t.Fatalf("%q gave %q", raw, text)
		}
	}
}

func TestLongOutputIsCutAndPointsToTheWhole(t *testing.T) {
	var numbered strings.Builder
	for n := range 100_000 {
		fmt.Fprintln(&numbered, "line", n)
	}
	for _, raw := range []string{numbered.String(), strings.Repeat("界", 300_000) + "\n"} {
		o := printed(t, raw)
		text, cut := report(Status{Command: "make", LogPath: o.path}, o)
		logged, _ := os.ReadFile(o.path)
		if !cut || len(text) > question.MaxLogBytes || len(text) < question.MaxLogBytes-200 || !utf8.ValidString(text) ||
			!strings.Contains(text, o.path) || !strings.Contains(text, raw[len(raw)-1000:]) || string(logged) != raw {
			t.Errorf("%d bytes, cut %v: %.200q", len(text), cut, text)
		}
		if update := o.update(new(cursor)); !update.Skipped || len(update.Lines) > maxLines || len(o.tail) > 2*tailBytes {
			t.Errorf("%d lines, %d bytes held", len(update.Lines), len(o.tail))
		}
	}
}
