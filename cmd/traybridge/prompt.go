package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// The prompt talks on standard error, which leaves standard output to `ask`'s reply.
func onTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// promptAndAnswer shows a question and sends what the user types. If ctx ends, or
// the user breaks off, the words so far are kept as a draft.
func promptAndAnswer(ctx context.Context, client *rpc.Client, find rpc.Find) error {
	var found rpc.Found
	if err := client.Call(ctx, rpc.MethodFind, find, &found); err != nil {
		return err
	}
	asked := found.Question
	if !asked.Open() {
		return i18n.NewError(question.ErrEnded, "id", asked.ID, "status", asked.Outcome.Status)
	}
	keepDraft := func(text string) {
		// Refused, but kept, if the question has ended.
		_ = client.Call(context.WithoutCancel(ctx), rpc.MethodAnswer, rpc.Answer{ID: asked.ID, Action: rpc.Draft, Text: text}, nil)
	}
	fmt.Fprintln(os.Stderr, describe(found))
	// The first key is saved at once, since a draft stops an auto-reply.
	text, err := readLine(ctx, func(firstKey string) {
		if asked.Draft.Empty() {
			keepDraft(firstKey)
		}
	})
	if err != nil {
		if text != "" {
			keepDraft(text)
			fmt.Fprintln(os.Stderr, i18n.T("prompt.draft_kept"))
		}
		return err
	}
	reply := parseReply(text, len(asked.Options()))
	reply.ID = asked.ID
	return sendAnswer(context.WithoutCancel(ctx), client, reply, os.Stderr)
}

func describe(found rpc.Found) string {
	asked := found.Question
	lines := []string{heading(asked), "", markdown.Plain(asked.Summary), ""}
	number := 0
	for _, group := range asked.Groups {
		if group.Title != "" {
			lines = append(lines, group.Title)
		}
		for _, option := range group.Options {
			number++
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("  %d) %s — %s", number, option.Label, option.Description), " — "))
		}
		lines = append(lines, "")
	}
	note := func(applies bool, text string) {
		if applies {
			lines = append(lines, text)
		}
	}
	note(len(asked.Images) > 0, i18n.T("prompt.images", "images", question.Excerpt(strings.Join(asked.Images, ", "), 400)))
	note(!asked.Draft.Empty(), i18n.T("list.draft")+": "+asked.Feedback(asked.Draft))
	note(found.HasLogs, i18n.T("prompt.logs"))
	note(number > 0, i18n.T("prompt.options"))
	return question.Printable(strings.Join(append(lines, i18n.T("prompt.keys")), "\n"))
}

// parseReply reads "1 3" as ticks, and "1 3: words" as ticks and words. Anything else is words.
func parseReply(text string, options int) rpc.Answer {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "/finish":
		return rpc.Answer{Action: rpc.Finish}
	case "/dismiss":
		return rpc.Answer{Action: rpc.Dismiss}
	}
	asWords := rpc.Answer{Action: rpc.Send, Text: text}
	numbers, words, _ := strings.Cut(text, ": ")
	var selected []int
	for _, field := range strings.FieldsFunc(numbers, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		number, err := strconv.Atoi(field)
		if err != nil || number < 1 || number > options || field[0] == '+' {
			return asWords
		}
		selected = append(selected, number-1)
	}
	if selected == nil {
		return asWords
	}
	return rpc.Answer{Action: rpc.Send, Selected: selected, Text: words}
}
