package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

// screenful is the limit when people read the history; a program gets all of it.
const screenful = 20

func newHistoryCommand() *cobra.Command {
	var asJSON bool
	var search question.Search
	var limit uint
	command := newCommand("history", "help.history", "traybridge history --search migration --limit 5\ntraybridge history --json", cobra.NoArgs, nil)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if !command.Flags().Changed("limit") && !asJSON {
			limit = screenful
		}
		search.Limit = math.MaxInt32
		if limit > 0 {
			search.Limit = int(min(limit, math.MaxInt32))
		}
		ended, more, err := readHistory(command.Context(), search)
		if err == nil {
			err = printQuestions(ended, asJSON, "history.empty")
		}
		if err == nil && more && !asJSON {
			fmt.Println("\n" + i18n.T("history.more"))
		}
		return err
	}
	command.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	command.Flags().StringVar(&search.Text, "search", "", i18n.T("flag.search"))
	command.Flags().UintVar(&limit, "limit", 0, i18n.T("flag.limit"))
	command.AddCommand(newHistoryExportCommand(), newHistoryClearCommand())
	return command
}

func readHistory(ctx context.Context, search question.Search) (ended []*question.Question, more bool, err error) {
	client, err := newClient()
	if err != nil {
		return nil, false, err
	}
	defer client.Close()
	for {
		var page question.Page
		if err := client.Call(ctx, rpc.MethodHistory, search, &page); err != nil {
			return nil, false, err
		}
		ended = append(ended, page.Questions...)
		search.After, search.Limit = page.Next, search.Limit-len(page.Questions)
		if page.Next == "" || search.Limit <= 0 {
			return ended, page.Next != "", nil
		}
	}
}

func newHistoryClearCommand() *cobra.Command {
	return newCommand("clear", "help.history_clear", "traybridge history clear", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		if err := callDaemon(ctx, rpc.MethodClearHistory, nil, nil); err != nil {
			return err
		}
		fmt.Println(i18n.T("history.cleared"))
		return nil
	})
}
