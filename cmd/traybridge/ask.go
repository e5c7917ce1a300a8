package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
	"traybridge/internal/tools"
)

const (
	defaultAskTime = 600 * time.Second
	// noReply lets a script tell silence from an empty reply.
	noReply exitStatus = 3
)

func newAskCommand() *cobra.Command {
	var options []string
	var asJSON bool
	command := newCommand("ask TEXT [SECONDS]", "help.ask",
		"traybridge ask \"Deploy to production?\" 120 --option Yes --option No\ngit log -3 | traybridge ask - --json",
		cobra.RangeArgs(1, 2), func(ctx context.Context, args []string) error {
			request, err := scriptRequest(ctx, args, options)
			if err != nil {
				return err
			}
			return ask(ctx, request, asJSON)
		})
	command.Flags().StringArrayVar(&options, "option", nil, i18n.T("flag.option"))
	command.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	return command
}

func scriptRequest(ctx context.Context, args, labels []string) (question.Request, error) {
	ttl := defaultAskTime
	request := question.Request{ID: question.NewID(), Asker: question.NewID(), Source: question.Script, Client: "traybridge ask", TTL: &ttl}
	if len(args) == 2 {
		var valid bool
		if ttl, valid = tools.ParseSeconds(args[1]); !valid {
			return request, i18n.NewError("error.bad_seconds", "value", args[1])
		}
	}
	text, err := textArgument(ctx, args[0])
	if err != nil {
		return request, err
	}
	predefined := question.Group{Predefined: true}
	for _, label := range labels {
		if label = strings.TrimSpace(label); label != "" {
			predefined.Options = append(predefined.Options, question.Option{Label: label})
		}
	}
	request.Summary, request.Groups = question.SplitGroups(text)
	if predefined.Options != nil {
		request.Groups = append([]question.Group{predefined}, request.Groups...)
	}
	request.Project, _ = os.Getwd() // only a label if it fails
	return request, nil
}

func ask(ctx context.Context, request question.Request, asJSON bool) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	defer client.Close()
	client.Asker = request.Asker
	result, err := client.Wait(ctx, question.Wait{Ask: &request})
	if err == nil && result.Status == "" {
		err = withTerminalFallback(ctx, client, result, func(ctx context.Context) (err error) {
			for err == nil && result.Status == "" {
				result, err = client.Wait(ctx, question.Wait{ID: request.ID, For: time.Hour})
			}
			return err
		})
	}
	if err != nil {
		return err
	}

	printed := result.Feedback
	if asJSON {
		printed = tools.FeedbackJSON(result)
	} else if len(result.Attachments) > 0 {
		fmt.Fprintln(os.Stderr, i18n.T("ask.attachments", "paths", strings.Join(result.Attachments, "\n")))
	}
	if _, err := fmt.Println(printed); err != nil {
		return err
	}
	client.Settle(request.ID, true)
	if result.Status != question.Answered && result.Status != question.Finished {
		return noReply
	}
	return nil
}

// withTerminalFallback runs wait. If no surface can show the question, it meanwhile
// prompts on this terminal, or says which command answers.
func withTerminalFallback(ctx context.Context, client *rpc.Client, open question.Result, wait func(context.Context) error) error {
	if !open.Unreachable {
		return wait(ctx)
	}
	if !onTerminal() {
		fmt.Fprintln(os.Stderr, i18n.T("ask.answer_with", "command", open.AnswerCommand))
		return wait(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	prompted := make(chan struct{})
	go func() {
		defer close(prompted)
		if err := promptAndAnswer(ctx, client, rpc.Find{Prefix: open.ID}); err != nil && !i18n.HasKey(err, question.ErrEnded) {
			cancel(err)
		}
	}()
	err := wait(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	cancel(nil)
	<-prompted
	return err
}
