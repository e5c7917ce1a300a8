package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"traybridge/daemon/markdown"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

const excerptLength = 160

func newListCommand() *cobra.Command {
	var asJSON bool
	command := newCommand("list", "help.list", "traybridge list\ntraybridge list --json", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		var open []*question.Question
		if err := callDaemon(ctx, rpc.MethodList, nil, &open); err != nil {
			return err
		}
		return printQuestions(open, asJSON, "list.empty")
	})
	command.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	return command
}

func printQuestions(questions []*question.Question, asJSON bool, emptyKey string) error {
	if asJSON {
		listings := make([]question.Listing, len(questions))
		for i, q := range questions {
			listings[i] = q.Listing()
		}
		return printJSON(listings)
	}
	entries := make([]string, len(questions))
	for i, q := range questions {
		entries[i] = heading(q) + "\n  " + strings.Join(briefLines(q), "\n  ")
	}
	if len(entries) == 0 {
		entries = append(entries, i18n.T(emptyKey))
	}
	_, err := fmt.Println(strings.Join(entries, "\n\n"))
	return err
}

func heading(q *question.Question) string {
	return strings.Join([]string{q.ID, q.Origin(), q.AskedAt.Local().Format(time.DateTime), agentState(q)}, "  ")
}

func agentState(q *question.Question) string {
	return i18n.T(q.AgentMessage(), "client", question.Excerpt(q.Client, 40))
}

func briefLines(q *question.Question) []string {
	lines := []string{markdown.Excerpt(q.Summary, excerptLength)}
	labelled := func(label, text string) {
		lines = append(lines, strings.TrimSuffix(label+": "+question.Excerpt(text, excerptLength), ": "))
	}
	if q.Open() {
		for i, option := range q.Options() {
			lines = append(lines, fmt.Sprintf("%d) %s", i+1, question.Excerpt(option.Label, excerptLength)))
		}
	} else {
		labelled("→ "+i18n.T("status."+string(q.Outcome.Status)), q.Answer())
	}
	if !q.Draft.Empty() {
		labelled(i18n.T("list.draft"), q.Feedback(q.Draft))
	}
	for _, late := range q.Late {
		labelled(i18n.T("list.late"), q.Feedback(late))
	}
	return lines
}
