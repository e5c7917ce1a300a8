// Package dialogs shows one native prompt and says what the human did with it.
//
// The window belongs to a child process that outlives its parent and writes to a
// journal, so a later process can collect the result. Each system supplies
// available, fits, command, interpret and certain for the window, and launch,
// running, awaitEnd and terminate for the process.
package dialogs

import (
	"context"
	"time"
)

// Prompt is everything that a dialog shows. All of it is plain text.
type Prompt struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Notes are short lines under the text. They stay in view when the text does not fit.
	Notes []string `json:"notes,omitempty"`
	// Options are check boxes, and Ticked indexes those that start ticked.
	Options []string `json:"options,omitempty"`
	Ticked  []int    `json:"ticked,omitempty"`
	// Draft starts in the reply box.
	Draft        string       `json:"draft,omitempty"`
	QuickReplies []QuickReply `json:"quick_replies,omitempty"`
	// Timeout, if set, ends the dialog with TimedOut and whatever it holds. A dialog
	// that can see the human start typing may do without it from then on.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Icon is the path of a PNG file, or empty.
	Icon   string `json:"icon,omitempty"`
	Labels Labels `json:"labels"`
	// Memo is not shown. It comes back with an orphan, to say what it was for.
	Memo string `json:"memo,omitempty"`
}

// QuickReply is offered by its label. What it stands for is the caller's business.
type QuickReply struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Labels are the dialog's own words, in the human's language.
type Labels struct {
	Send  string `json:"send"`
	Later string `json:"later"`
	// Dismiss labels a button where the window has no close box.
	Dismiss string `json:"dismiss"`
	// Inbox is empty when there is no inbox to open.
	Inbox string `json:"inbox,omitempty"`
	// OwnWords is the row that leads from a checklist to a reply box.
	OwnWords string `json:"own_words"`
	// Cut ends a text that is not shown whole.
	Cut string `json:"cut"`
	// Reply and QuickReplies name those two controls.
	Reply        string `json:"reply"`
	QuickReplies string `json:"quick_replies"`
	// The hints explain zenity's reply box, its checklist, and its way with a draft.
	TypingHint  string `json:"-"`
	TickingHint string `json:"-"`
	DraftHint   string `json:"-"`
}

// Action is the way a dialog ended.
type Action string

// Only Send answers.
const (
	Send      Action = "send"
	Later     Action = "later"
	Closed    Action = "closed" // Esc or the close box
	OpenInbox Action = "inbox"
	TimedOut  Action = "timeout"
	// AddWords comes from a checklist that has no reply box: ask again without Options.
	AddWords Action = "words"
)

// Result is what the dialog held when it ended, as far as it tells.
type Result struct {
	Action Action `json:"action"`
	Text   string `json:"text,omitempty"`
	Ticked []int  `json:"ticked,omitempty"`
	// Quick is the label of a quick reply that was picked apart from Text.
	Quick string `json:"quick,omitempty"`
	// At is when the dialog ended.
	At time.Time `json:"-"`
}

// program is a command line that shows a dialog and prints its result, with no NUL in it.
type program struct {
	args []string
	// env is the whole environment; nil inherits this process's.
	env   []string
	stdin string
}

// Available reports whether this system has a program to show dialogs with.
func Available() bool { return available() }

// Fits reports whether the dialog would show the prompt whole.
func Fits(prompt Prompt) bool { return fits(prompt) }

// Ask shows a prompt and waits. When ctx ends, the dialog is closed.
func Ask(ctx context.Context, prompt Prompt) (Result, error) {
	dialog, err := Open(prompt, "")
	if err != nil {
		return Result{}, err
	}
	return dialog.Wait(ctx)
}
