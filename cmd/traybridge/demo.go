package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

const (
	demoPatience = 10 * time.Minute
	// unattendedPatience applies with neither desktop nor terminal, as in a build log.
	unattendedPatience = time.Minute
)

func newDemoCommand() *cobra.Command {
	return newCommand("demo", "help.demo", "traybridge demo", cobra.NoArgs, func(ctx context.Context, _ []string) error { return demo(ctx) })
}

func demo(ctx context.Context) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	defer client.Close()
	var status rpc.Status
	if err := client.Call(ctx, rpc.MethodStatus, nil, &status); err != nil {
		return err
	}
	patience := demoPatience
	if !status.Reachable && !onTerminal() {
		patience = unattendedPatience
	}
	agent, err := startShim(ctx, "Demo agent", fmt.Sprint("INTERACTIVE_FEEDBACK_TIMEOUT_SEC=", patience.Seconds()))
	if err != nil {
		return err
	}
	defer agent.Close()

	var text string
	var result struct {
		QuestionID string `json:"question_id"`
	}
	call := func(ctx context.Context, arguments map[string]any) (err error) {
		result.QuestionID = ""
		if text, err = agent.feedback(ctx, arguments); err != nil {
			return err
		}
		return json.Unmarshal([]byte(text), &result)
	}
	fmt.Fprintln(os.Stderr, i18n.T("demo.asking", "seconds", patience.Seconds()))
	// A first wait of a moment yields the id, which the terminal needs.
	if err := call(ctx, map[string]any{"summary": i18n.T("demo.question"), "timeout": 0.001}); err != nil {
		return err
	}
	if result.QuestionID != "" {
		open, err := client.Wait(ctx, question.Wait{ID: result.QuestionID})
		if err != nil {
			return err
		}
		err = withTerminalFallback(ctx, client, open, func(ctx context.Context) (err error) {
			for err == nil && result.QuestionID != "" {
				err = call(ctx, map[string]any{"question_id": open.ID})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	fmt.Println(i18n.T("demo.received"))
	return printJSON(json.RawMessage(text))
}
