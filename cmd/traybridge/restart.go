package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
)

func newRestartCommand() *cobra.Command {
	return newCommand("restart", "help.restart", "traybridge restart", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		client, err := newClient()
		if err != nil {
			return err
		}
		defer client.Close()
		if err := client.Restart(ctx); err != nil {
			return err
		}
		var status rpc.Status
		if err := client.Call(ctx, rpc.MethodStatus, nil, &status); err != nil {
			return err
		}
		running, err := client.Dial(ctx)
		if err == nil {
			fmt.Println(i18n.T("daemon.status", "version", running.Version, "pid", running.PID, "n", status.Pending))
		}
		return err
	})
}
