package dialogs

import (
	"encoding/json"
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
		Labels:  form.Labels{Reply: prompt.say("popup.reply"), Keys: prompt.say("popup.send") + ": " + sendKeys},
		Buttons: []form.Button{{Label: prompt.say("popup.send"), Action: Send}},
	}
	for _, option := range prompt.Options {
		f.Options = append(f.Options, question.Printable(option))
	}
	for _, quick := range prompt.QuickReplies {
		if quick.Text == "" {
			f.Buttons = append(f.Buttons, form.Button{Label: quick.Label, Action: Finish})
		} else {
			f.QuickReplies = append(f.QuickReplies, QuickReply{Label: question.Excerpt(quick.Label, 40), Text: quick.Text})
		}
	}
	if prompt.Inbox {
		f.Buttons = append(f.Buttons, form.Button{Label: prompt.say("popup.inbox"), Action: OpenInbox})
	}
	f.Buttons = append(f.Buttons, form.Button{Label: prompt.say("popup.later"), Action: Later})
	return f
}

// formProgram gives the form on standard input, where an agent's text is never
// code and never shows in the process list.
func formProgram(f form.Form, args ...string) (program, error) {
	request, err := json.Marshal(f)
	return program{args: args, stdin: string(request)}, err
}

// formResult holds what was typed even beside an error.
func formResult(programName, output string, status int) (Result, error) {
	entry, action := form.Replay(output)
	result := Result{Action: action, Text: entry.Text, Ticked: entry.Selected}
	if action == "" {
		return result, i18n.NewError("dialog.failed", "program", programName, "status", status)
	}
	return result, nil
}
