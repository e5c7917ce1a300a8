// Package dialogs shows one native prompt and says what the human did with it.
//
// The window belongs to a child process that outlives its parent and writes to a
// journal, so a later process can collect the result. Each system supplies
// available, fits, command, interpret and certain for the window, and launch,
// running, awaitEnd and terminate for the process.
package dialogs

import (
	"cmp"
	"context"
	"time"

	"traybridge/dialogs/form"
	"traybridge/internal/i18n"
)

// Prompt is everything that a dialog shows. All of it is plain text.
type Prompt struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Notes are short lines under the text. They stay in view when the text does not fit.
	Notes []string `json:"notes,omitempty"`
	// Options are check boxes, and Ticked indexes those that start ticked. Without
	// Options, Ticked comes from the checklist before, and goes with the words.
	Options []string `json:"options,omitempty"`
	Ticked  []int    `json:"ticked,omitempty"`
	// Draft starts in the reply box.
	Draft        string       `json:"draft,omitempty"`
	QuickReplies []QuickReply `json:"quick_replies,omitempty"`
	// Timeout, if set, ends the dialog with TimedOut and whatever it holds. A dialog
	// that can see the human start typing may do without it from then on.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Icon is the path of a PNG file, or empty.
	Icon string `json:"icon,omitempty"`
	// Language is that of the dialog's own words. Empty is English.
	Language i18n.Language `json:"language,omitempty"`
	// Inbox offers a button that opens the inbox.
	Inbox bool `json:"inbox,omitempty"`
	// Memo is not shown. It comes back with an orphan, to say what it was for.
	Memo string `json:"memo,omitempty"`
}

func (p Prompt) say(key string) string { return cmp.Or(p.Language, i18n.English).T(key) }

// QuickReply is offered by its label. One without text stands for Finish.
type QuickReply = form.QuickReply

// Action is the way a dialog ended.
type Action = form.Action

// Only Send answers.
const (
	Send      Action = "send"
	Finish    Action = "finish"
	Later     Action = "later"
	OpenInbox Action = "inbox"
	Closed           = form.Closed
	TimedOut         = form.TimedOut
	// AddWords comes from a checklist that has no reply box: ask again without Options.
	AddWords Action = "words"
)

// Result is what the dialog held when it ended, as far as it tells.
type Result struct {
	Action Action
	Text   string
	Ticked []int
	// At is when the dialog ended.
	At time.Time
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
