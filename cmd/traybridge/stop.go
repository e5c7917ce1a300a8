package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
)

func newStopCommand() *cobra.Command {
	return newCommand("stop", "help.stop", "traybridge stop", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		client, err := newClient()
		if err != nil {
			return err
		}
		switch err := client.Stop(ctx, rpc.Stop{}); {
		case i18n.HasKey(err, rpc.ErrNotRunning):
			fmt.Println(i18n.T(rpc.ErrNotRunning))
		case err != nil:
			return err
		default:
			fmt.Println(i18n.T("daemon.stopped"))
		}
		return nil
	})
}
