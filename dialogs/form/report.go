package form

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// report is a line of JSON that a window prints after each edit and when it closes,
// so that its words are safe even if it is killed. It leaves out what has not
// changed, or each key would repeat a long paste.
type report struct {
	// Head and Tail count the code points that stay at each end of the previous text; Text goes between them.
	Head     uint   `json:"head"`
	Tail     uint   `json:"tail"`
	Text     string `json:"text"`
	Selected []int  `json:"selected,omitempty"`
	// Action is set in the last report alone.
	Action Action `json:"action,omitempty"`
}

// Reporter prints what Replay reads.
type Reporter struct {
	To       io.Writer
	previous []rune
}

// Report prints the window's entry, with the action that closed it, if one did.
func (r *Reporter) Report(entry Entry, action Action) error {
	old, now := r.previous, []rune(entry.Text)
	shared := min(len(old), len(now))
	head, tail := 0, 0
	for head < shared && old[head] == now[head] {
		head++
	}
	for head+tail < shared && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	r.previous = now
	return json.NewEncoder(r.To).Encode(report{uint(head), uint(tail), string(now[head : len(now)-tail]), entry.Selected, action})
}

// Replay returns what a window last held, and no action if it did not close by
// itself. A report that was cut off is left out.
func Replay(printed string) (entry Entry, action Action) {
	var text []rune
	for decoder := json.NewDecoder(strings.NewReader(printed)); action == ""; {
		var r report
		if decoder.Decode(&r) != nil || r.Head > uint(len(text)) || r.Tail > uint(len(text))-r.Head {
			break
		}
		text = slices.Replace(text, int(r.Head), len(text)-int(r.Tail), []rune(r.Text)...)
		entry.Selected, action = r.Selected, r.Action
	}
	entry.Text = string(text)
	return entry, action
}
