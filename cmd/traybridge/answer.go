package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

type answerFlags struct {
	selected        []int
	files           []string
	finish, dismiss bool
}

func newAnswerCommand() *cobra.Command {
	var flags answerFlags
	command := newCommand("answer [ID] [TEXT]", "help.answer",
		"traybridge answer\ntraybridge answer 3fa9 \"Yes, but keep the flag\"\ntraybridge answer 3fa9 --select 1 --select 3 --attach shot.png\n"+
			"git diff | traybridge answer 3fa9 -",
		cobra.MaximumNArgs(2), func(ctx context.Context, args []string) error { return answer(ctx, args, flags) })
	command.Flags().IntSliceVar(&flags.selected, "select", nil, i18n.T("flag.select"))
	command.Flags().StringArrayVar(&flags.files, "attach", nil, i18n.T("flag.attach"))
	command.Flags().BoolVar(&flags.finish, "finish", false, i18n.T("flag.finish"))
	command.Flags().BoolVar(&flags.dismiss, "dismiss", false, i18n.T("flag.dismiss"))
	return command
}

func answer(ctx context.Context, args []string, flags answerFlags) error {
	reply, given, err := replyFromArguments(ctx, args, flags)
	if err != nil {
		return err
	}
	var find rpc.Find
	if len(args) > 0 {
		find.Prefix = strings.TrimSpace(args[0])
	}
	switch {
	case find.Prefix == "" && (given || len(args) > 0):
		return i18n.NewError("error.id_needed") // there is no current question
	case !given && !onTerminal():
		return i18n.NewError("error.no_terminal")
	}
	client, err := newClient()
	if err != nil {
		return err
	}
	defer client.Close()
	if !given {
		return promptAndAnswer(ctx, client, find)
	}
	var found rpc.Found
	if err := client.Call(ctx, rpc.MethodFind, find, &found); err != nil {
		return err
	}
	reply.ID = found.Question.ID
	return sendAnswer(ctx, client, reply, os.Stdout)
}

// replyFromArguments reports whether the command line holds a reply at all.
func replyFromArguments(ctx context.Context, args []string, flags answerFlags) (reply rpc.Answer, given bool, err error) {
	reply.Action = rpc.Send
	hasContent := len(args) == 2 || len(flags.selected) > 0 || len(flags.files) > 0
	switch {
	case flags.finish && flags.dismiss, hasContent && (flags.finish || flags.dismiss):
		return reply, false, i18n.NewError("error.one_action")
	case flags.finish:
		reply.Action = rpc.Finish
	case flags.dismiss:
		reply.Action = rpc.Dismiss
	}
	for _, number := range flags.selected {
		if !slices.Contains(reply.Selected, number-1) {
			reply.Selected = append(reply.Selected, number-1)
		}
	}
	for _, file := range flags.files {
		path, err := filepath.Abs(file)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return reply, false, i18n.NewError("error.attach_missing", "path", file, "cause", err)
		}
		reply.Files = append(reply.Files, path)
	}
	if len(args) == 2 {
		reply.Text, err = textArgument(ctx, args[1])
	}
	return reply, hasContent || reply.Action != rpc.Send, err
}

// sendAnswer says on out what became of the reply.
func sendAnswer(ctx context.Context, client *rpc.Client, reply rpc.Answer, out *os.File) error {
	var answered rpc.Answered
	if err := client.Call(ctx, rpc.MethodAnswer, reply, &answered); err != nil {
		return err
	}
	ended := answered.Question
	fmt.Fprintln(out, i18n.T("answer.done", "status", i18n.T("status."+string(ended.Outcome.Status)), "agent", agentState(ended)))
	if ended.Outcome.Logs != "" {
		fmt.Fprintln(out, i18n.T("answer.logs_sent"))
	}
	if len(answered.Refused) > 0 {
		return i18n.NewError("error.attach_refused", "causes", question.Printable(strings.Join(answered.Refused, "\n")))
	}
	return nil
}
