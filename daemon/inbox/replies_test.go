package inbox

import (
	"slices"
	"testing"

	"traybridge/internal/question"
)

func TestDraftKeepsWhatWasTypedElsewhere(t *testing.T) {
	for _, c := range []struct {
		name, stored, typed, want string
		bases                     []string
	}{
		{name: "an edit", stored: "helo", bases: []string{"helo"}, typed: "hello", want: "hello"},
		{name: "emptied", stored: "hello", bases: []string{"hello"}, typed: "", want: ""},
		{name: "a save whose receipt was lost", stored: "foo", bases: []string{"fo", "foo"}, typed: "fx", want: "fx"},
		{name: "both went on", stored: "yes, near", bases: []string{"yes"}, typed: "yes, far", want: "yes, far, near"},
		{name: "both began", stored: "near", bases: []string{""}, typed: "far", want: "near\n\nfar"},
		{name: "replaced elsewhere", stored: "no", bases: []string{"yes"}, typed: "yes please", want: "no\n\nyes please"},
		{name: "an old backup", stored: "hello", bases: []string{"h"}, typed: "hel", want: "hello"},
		{name: "only a tick", stored: "from the pop-up", bases: []string{""}, typed: "", want: "from the pop-up"},
	} {
		files := []question.Attachment{{Name: "shot.png"}}
		got := words{Text: c.typed, Selected: []int{1}, Bases: c.bases}.over(question.Reply{Text: c.stored, Attachments: files})
		if got.Text != c.want || !slices.Equal(got.Selected, []int{1}) || !slices.Equal(got.Attachments, files) {
			t.Errorf("%s: got %+v, want the text %q", c.name, got, c.want)
		}
	}
}
