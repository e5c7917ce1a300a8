package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"traybridge/internal/i18n"
)

func newRulesCommand() *cobra.Command {
	var riper bool
	command := newCommand("rules", "help.rules", "traybridge rules >> AGENTS.md\ntraybridge rules --riper", cobra.NoArgs, func(context.Context, []string) error {
		text := i18n.T("rules.text")
		if riper {
			text += "\n\n" + i18n.T("rules.riper")
		}
		_, err := fmt.Println(text)
		return err
	})
	command.Flags().BoolVar(&riper, "riper", false, i18n.T("flag.riper"))
	return command
}
