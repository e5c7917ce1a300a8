package tray

import (
	"strings"
	"testing"
)

func TestItemsAreEquallyWideInEveryScript(t *testing.T) {
	for letter, count := range map[string]int{"a": 50, "é": 50, "漢": 25} {
		if got := excerpt(strings.Repeat(letter, 60)); got != strings.Repeat(letter, count)+"…" {
			t.Errorf("got %q, want %d of them", got, count)
		}
	}
}
