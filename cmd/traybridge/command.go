package main

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/config"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
	"traybridge/internal/rpc"
)

// newCommand takes its description from the catalogue: the first line is the
// summary, the rest is for --help. run is nil for a command that only groups others.
func newCommand(use, helpKey, example string, args cobra.PositionalArgs, run func(ctx context.Context, args []string) error) *cobra.Command {
	help := i18n.T(helpKey)
	short, _, _ := strings.Cut(help, "\n")
	return &cobra.Command{
		Use: use, Short: short, Long: help, Example: "  " + strings.ReplaceAll(example, "\n", "\n  "),
		Args: func(command *cobra.Command, given []string) error { return usageError(command, args(command, given)) },
		RunE: func(command *cobra.Command, given []string) error {
			if run == nil {
				return command.Help()
			}
			return run(command.Context(), given)
		},
	}
}

func usageError(command *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return i18n.NewError("error.usage", "cause", err, "command", command.CommandPath())
}

// newClient returns a client that starts this very program when there is no daemon.
func newClient() (*rpc.Client, error) {
	dirs, err := paths.Find()
	if err != nil {
		return nil, err
	}
	client := rpc.NewClient(dirs)
	client.Daemon, _ = os.Executable() // empty falls back to a search
	// In the user's own shell these variables are meant for the daemon.
	for _, field := range config.Fields() {
		client.PassVariables = append(client.PassVariables, field.Variables()...)
	}
	return client, nil
}

// callDaemon makes one call, starting the daemon if need be.
func callDaemon(ctx context.Context, method string, params, result any) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Call(ctx, method, params, result)
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
