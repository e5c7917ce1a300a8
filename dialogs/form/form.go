// Package form describes the one-window dialog that Windows and macOS show.
// Every word in it is already translated, and is drawn as plain text.
package form

// Form is what the window shows. The JSON names are read by the macOS script.
type Form struct {
	Title   string `json:"title"`
	Heading string `json:"heading"`
	Text    string `json:"text"`
	// Note stands out below the text: a countdown, say, or that the inbox has more.
	Note         string       `json:"note"`
	Options      []string     `json:"options,omitempty"`
	QuickReplies []QuickReply `json:"quickReplies,omitempty"`
	Draft        Entry        `json:"draft"`
	// Timeout, in seconds, closes a window in which nothing has been typed or ticked. Zero never does.
	Timeout float64 `json:"timeout"`
	// Icon is the path of a PNG file, or empty.
	Icon   string `json:"icon"`
	Labels Labels `json:"labels"`
	// Buttons starts with the one that Ctrl+Enter or Cmd+Return presses.
	Buttons []Button `json:"buttons"`
}

// QuickReply adds its text to the reply box. It never answers by itself, so
// that it cannot turn a typed objection into a bare approval.
type QuickReply struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Labels are the window's own words.
type Labels struct {
	Reply string `json:"reply"`
	// Keys tells how to send from the keyboard.
	Keys string `json:"keys"`
}

// Button closes the window.
type Button struct {
	Label  string `json:"label"`
	Action Action `json:"action"`
}

// Action is how the window was closed.
type Action string

// The ways to close it other than by a button.
const (
	Closed   Action = "closed" // Esc or the close box
	TimedOut Action = "timeout"
)

// Entry is what the human has typed and ticked.
type Entry struct {
	Text string `json:"text"`
	// Selected indexes Form.Options.
	Selected []int `json:"selected,omitempty"`
}
