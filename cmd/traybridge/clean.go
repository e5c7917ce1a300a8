package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"traybridge/daemon/images"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

func newCleanCommand() *cobra.Command {
	var command *cobra.Command
	var days int
	var all, dryRun bool
	example := "traybridge clean --days 3 --dry-run\ntraybridge clean --all"
	command = newCommand("clean", "help.clean", example, cobra.NoArgs, func(ctx context.Context, _ []string) error {
		request, byDays := images.CleanRequest{DryRun: dryRun}, command.Flags().Changed("days")
		switch {
		case days < 0:
			return usageError(command, i18n.NewError("images.negative_days", "days", days))
		case all && byDays:
			return usageError(command, i18n.NewError("images.all_and_days"))
		case all || byDays:
			request.Days = &days
		}
		var cleaned images.Cleaned
		if err := callDaemon(ctx, images.MethodClean, request, &cleaned); err != nil {
			return err
		}
		printCleaned(cleaned, dryRun)
		return nil
	})
	command.Flags().IntVar(&days, "days", 0, i18n.T("flag.clean.days"))
	command.Flags().BoolVar(&all, "all", false, i18n.T("flag.clean.all"))
	command.Flags().BoolVar(&dryRun, "dry-run", false, i18n.T("flag.clean.dry_run"))
	return command
}

func printCleaned(cleaned images.Cleaned, dryRun bool) {
	size := images.FormatSize(cleaned.Bytes)
	switch {
	case cleaned.Count == 0:
		fmt.Println(i18n.T("images.cleaned_none"))
	case dryRun:
		for _, path := range cleaned.Paths {
			fmt.Println(question.Printable(path))
		}
		fmt.Println(i18n.T("images.would_clean", "n", cleaned.Count, "size", size))
	default:
		fmt.Println(i18n.T("images.cleaned", "n", cleaned.Count, "size", size))
	}
	if cleaned.Kept > 0 {
		fmt.Println(i18n.T("images.kept", "n", cleaned.Kept))
	}
}
