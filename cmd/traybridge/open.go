package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
)

func newOpenCommand() *cobra.Command {
	var printOnly bool
	const example = "traybridge open\ntraybridge open history\ntraybridge open --print"
	command := newCommand("open [history | settings | ID]", "help.open", example, cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		target, err := inboxTarget(ctx, strings.Join(args, ""))
		if err != nil {
			return err
		}
		if !printOnly {
			return callDaemon(ctx, rpc.MethodShowInbox, rpc.ShowInbox{Target: target}, nil)
		}
		var link string
		if err := callDaemon(ctx, rpc.MethodSignInLink, rpc.ShowInbox{Target: target}, &link); err != nil {
			return err
		}
		fmt.Println(link)
		return nil
	})
	command.Flags().BoolVar(&printOnly, "print", false, i18n.T("flag.print_link"))
	return command
}

// inboxTarget completes the start of a question's id.
func inboxTarget(ctx context.Context, name string) (string, error) {
	if view := strings.ToLower(name); view == "" || view == "history" || view == "settings" {
		return view, nil
	}
	var found rpc.Found
	if err := callDaemon(ctx, rpc.MethodFind, rpc.Find{Prefix: name}, &found); err != nil {
		return "", err
	}
	return found.Question.ID, nil
}
