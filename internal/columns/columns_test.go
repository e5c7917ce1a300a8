package columns

import "testing"

func TestCutIsEquallyWideInEveryScript(t *testing.T) {
	for line, want := range map[string]string{
		"abcd": "abcd", "abcde": "abcd…", "漢字漢": "漢字…", "a漢字": "a漢…", "abce\u0301f": "abce\u0301…",
	} {
		if got := Cut(line, 4); got != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
	if got := Of("a漢e\u0301"); got != 4 {
		t.Errorf("got %d columns, want 4", got)
	}
}
