package popup

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"traybridge/config"
	"traybridge/daemon/markdown"
	"traybridge/dialogs"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// maxDraftBytes is what the smallest reply box, GTK's, can hold.
const maxDraftBytes = 65_534

func (p *Popups) language(asked *question.Question) i18n.Language {
	return p.parts.Settings.Get().For(asked.LocalProject()).Lang()
}

// prompt returns the whole dialog for one turn of a question.
func (p *Popups) prompt(asked *question.Question, t turn) (dialogs.Prompt, memo) {
	draft := asked.Draft
	if unsaved := p.refused[asked.ID]; unsaved != nil {
		draft.Text, draft.Selected = unsaved.words.Text, unsaved.words.Selected
	}
	about := memo{ID: asked.ID, Words: t.words, With: question.Reply{Attachments: draft.Attachments}}
	if t.words {
		about.With.Selected = t.ticked
	}
	encoded, _ := json.Marshal(about) // strings and numbers only

	prompt := p.content(asked, t, draft)
	prompt.Memo = string(encoded)
	prompt.Title = title(asked, p.parts.Queue.Open(), prompt.Language)
	prompt.Icon = p.parts.Icon(cmp.Or(asked.Overrides.Icon, p.parts.Settings.Get().Icon))
	prompt.Inbox = p.parts.Inbox.CanOpen()
	return prompt, about
}

func title(asked *question.Question, open []*question.Question, language i18n.Language) string {
	others := 0
	for _, other := range open {
		if other.ID != asked.ID && other.Announced() {
			others++
		}
	}
	name := asked.Origin() + " — traybridge"
	if others == 0 {
		return name
	}
	return name + " " + language.T("popup.others_waiting", "count", others)
}

// content is the part of a prompt that takes room. It is safe in any goroutine.
func (p *Popups) content(asked *question.Question, t turn, draft question.Reply) dialogs.Prompt {
	settings := p.parts.Settings.Get().For(asked.LocalProject())
	language := settings.Lang()
	prompt := dialogs.Prompt{Text: markdown.Plain(asked.Summary), QuickReplies: quickReplies(settings), Language: language}
	note := func(key string, args ...any) { prompt.Notes = append(prompt.Notes, language.T(key, args...)) }
	if t.note != nil {
		prompt.Notes = append(prompt.Notes, t.note(language))
	}
	if away := !asked.WantsAttention() && time.Since(asked.AgentSince) >= reconnectTime; away || !asked.Open() {
		prompt.Notes = append(prompt.Notes, staleNote(asked, asked.Client, language))
	}

	if !t.words {
		prompt.Options, prompt.Ticked = optionRows(asked), draft.Selected
		if len(asked.Groups) == 1 && asked.Groups[0].Title != "" {
			prompt.Text = strings.TrimSpace(prompt.Text + "\n\n" + asked.Groups[0].Title)
		}
	} else if chosen := asked.Chosen(question.Reply{Selected: t.ticked}); len(chosen) > 0 {
		note("popup.note.ticked", "options", question.Excerpt(strings.Join(chosen, "; "), 200))
		prompt.Ticked = t.ticked
	}
	if len(draft.Text) > maxDraftBytes {
		note("popup.note.long_draft")
	} else if strings.TrimSpace(draft.Text) != "" {
		prompt.Draft = draft.Text
	}
	if len(draft.Attachments) > 0 {
		var names []string
		for _, attachment := range draft.Attachments {
			names = append(names, attachment.Name)
		}
		note("popup.note.attachments", "n", len(names), "names", question.Excerpt(strings.Join(names, ", "), 100))
	}
	if images := imageCount(asked); images > 0 {
		note("popup.note.images", "n", images)
	}
	if p.parts.HasLogs(asked) {
		note("popup.note.logs")
	}
	// The step to their own words shows that the human is there.
	if countdown := asked.Countdown; countdown != nil && !t.words && draft.Empty() {
		prompt.Timeout = max(time.Until(countdown.At), shortestCountdown)
		note("popup.note.auto_reply", "seconds", int(math.Ceil(prompt.Timeout.Seconds())),
			"time", countdown.At.Local().Format(time.TimeOnly), "text", question.Excerpt(countdown.Text, 150))
	}
	return prompt
}

func optionRows(asked *question.Question) (rows []string) {
	for _, group := range asked.Groups {
		for _, option := range group.Options {
			row := option.Label
			if option.Key != "" {
				row = option.Key + ". " + row
			}
			if len(asked.Groups) > 1 && group.Title != "" {
				row = group.Title + ": " + row
			}
			if option.Description != "" {
				row += " — " + option.Description
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// quickReplies puts the two everyday replies and Finish first. Finish has no text.
func quickReplies(settings *config.Settings) []dialogs.QuickReply {
	finish := dialogs.QuickReply{Label: settings.Lang().T("popup.finish")}
	var first, rest []dialogs.QuickReply
	for _, reply := range settings.VisibleQuickReplies() {
		quick := dialogs.QuickReply{Label: reply.Label, Text: reply.Text}
		switch {
		case quick.Label == finish.Label:
			finish = quick // the user's own meaning for the label wins
		case reply.ID == "looks_good" || reply.ID == "needs_adjustment":
			first = append(first, quick)
		default:
			rest = append(rest, quick)
		}
	}
	return slices.Concat(first, []dialogs.QuickReply{finish}, rest)
}
