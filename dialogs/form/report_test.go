package form

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestReplayGivesTheLastWholeReport(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "a", "aa", "\n", "\x00", "中", "🙂", `"}`}
	var printed strings.Builder
	reporter := Reporter{To: &printed}
	var text []rune
	var before Entry
	for turn := range 300 {
		from := random.IntN(len(text) + 1)
		to := min(len(text), from+random.IntN(2))
		text = slices.Replace(text, from, to, []rune(pieces[random.IntN(len(pieces))])...)
		want := Entry{Text: string(text), Selected: []int{turn}}
		if err := reporter.Report(want, ""); err != nil {
			t.Fatal(err)
		}
		if got, action := Replay(printed.String()); got.Text != want.Text || !slices.Equal(got.Selected, want.Selected) || action != "" {
			t.Fatalf("got %+v %q, want %+v", got, action, want)
		}
		if got, _ := Replay(printed.String()[:printed.Len()-2]); got.Text != before.Text {
			t.Fatalf("cut off: got %q, want %q", got.Text, before.Text)
		}
		before = want
	}
}

func TestAKeyDoesNotRepeatALongPaste(t *testing.T) {
	var printed strings.Builder
	reporter := Reporter{To: &printed}
	paste := strings.Repeat("log line\n", 10_000)
	_ = reporter.Report(Entry{Text: paste}, "")
	length := printed.Len()
	_ = reporter.Report(Entry{Text: "x" + paste}, Closed)
	if grown := printed.Len() - length; grown > 100 {
		t.Errorf("one key took %d bytes", grown)
	}
	if got, action := Replay(printed.String()); got.Text != "x"+paste || action != Closed {
		t.Errorf("got %.20q, %q", got.Text, action)
	}
}
