package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
	"traybridge/internal/version"
)

type statusReport struct {
	Running         bool   `json:"running"`
	PID             int    `json:"pid"`
	Version         string `json:"version"`
	Pending         int    `json:"pending"`
	SettingsProblem string `json:"settings_problem,omitempty"`
}

func newStatusCommand() *cobra.Command {
	var asJSON bool
	command := newCommand("status", "help.status", "traybridge status --json", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		status, err := readStatus(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			err = printJSON(status)
		case status.Running:
			fmt.Println(i18n.T("daemon.status", "version", status.Version, "pid", status.PID, "n", status.Pending))
		default:
			fmt.Println(i18n.T(rpc.ErrNotRunning))
		}
		if status.SettingsProblem != "" {
			fmt.Fprintln(os.Stderr, status.SettingsProblem)
		}
		if err == nil && !status.Running {
			return exitStatus(1)
		}
		return err
	})
	command.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	return command
}

func readStatus(ctx context.Context) (statusReport, error) {
	client, err := newClient()
	if err != nil {
		return statusReport{}, err
	}
	defer client.Close()
	running, err := client.Dial(ctx)
	if i18n.HasKey(err, rpc.ErrNotRunning) {
		return statusReport{Version: version.Version}, nil
	}
	var status rpc.Status
	if err == nil {
		err = client.Call(ctx, rpc.MethodStatus, nil, &status)
	}
	return statusReport{true, running.PID, running.Version, status.Pending, status.SettingsProblem}, err
}
