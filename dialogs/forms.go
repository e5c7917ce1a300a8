package dialogs

import (
	"encoding/json"
	"slices"
	"strings"

	"traybridge/dialogs/form"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// The Windows and macOS dialogs both show a form. This file builds everywhere, so that any machine tests it.

// formOf names sendKeys as the way to send from the keyboard.
func formOf(prompt Prompt, sendKeys string) form.Form {
	title := question.Excerpt(prompt.Title, 200)
	// The rest of the title changes while the window is open.
	heading, _, _ := strings.Cut(title, " — traybridge")
	f := form.Form{
		Title:   title,
		Heading: heading,
		Text:    question.Printable(strings.TrimRight(prompt.Text, "\n")),
		Note:    question.Printable(strings.Join(prompt.Notes, "\n")),
		Draft:   form.Entry{Text: prompt.Draft, Selected: prompt.Ticked},
		Timeout: prompt.Timeout.Seconds(),
		Icon:    prompt.Icon,
		Labels:  form.Labels{Reply: prompt.Labels.Reply, Keys: prompt.Labels.Send + ": " + sendKeys},
		Buttons: []form.Button{{Label: prompt.Labels.Send, Action: form.Send}},
	}
	for _, option := range prompt.Options {
		f.Options = append(f.Options, question.Printable(option))
	}
	for _, quick := range prompt.QuickReplies {
		if quick.Text != "" {
			f.QuickReplies = append(f.QuickReplies, form.QuickReply{Label: question.Excerpt(quick.Label, 40), Text: quick.Text})
		}
	}
	f.Buttons = append(f.Buttons,
		form.Button{Label: finishLabel(prompt), Action: form.Finish},
		form.Button{Label: prompt.Labels.Inbox, Action: form.Inbox},
		form.Button{Label: prompt.Labels.Later, Action: form.Later})
	f.Buttons = slices.DeleteFunc(f.Buttons, func(b form.Button) bool { return b.Label == "" && b.Action != form.Send })
	return f
}

// finishLabel names the quick reply that has no text to put in the box.
func finishLabel(prompt Prompt) string {
	for _, quick := range prompt.QuickReplies {
		if quick.Text == "" {
			return quick.Label
		}
	}
	return ""
}

// formProgram gives the form on standard input, where an agent's text is never
// code and never shows in the process list.
func formProgram(f form.Form, args ...string) (program, error) {
	request, err := json.Marshal(f)
	return program{args: args, stdin: string(request)}, err
}

// formResult holds what was typed even beside an error.
func formResult(prompt Prompt, programName, output string, status int) (Result, error) {
	entry, action := form.Replay(output)
	result := Result{Text: entry.Text, Ticked: entry.Selected}
	switch action {
	case form.Send:
		result.Action = Send
	case form.Finish:
		result.Action, result.Quick = Send, finishLabel(prompt)
	case form.Inbox:
		result.Action = OpenInbox
	case form.Later:
		result.Action = Later
	case form.Dismiss:
		result.Action = Closed
	case form.TimedOut:
		result.Action = TimedOut
	default:
		return result, i18n.NewError("dialog.failed", "program", programName, "status", status)
	}
	return result, nil
}
