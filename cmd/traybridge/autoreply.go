package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"traybridge/daemon/autoreply"
	"traybridge/internal/i18n"
	"traybridge/internal/paths"
)

func newAutoReplyCommand() *cobra.Command {
	args := cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)
	command := newCommand("auto-reply [pause|resume]", "help.auto_reply", "traybridge auto-reply\ntraybridge auto-reply pause", args, switchAutoReplies)
	command.ValidArgs = []string{"pause", "resume"}
	return command
}

func switchAutoReplies(ctx context.Context, args []string) error {
	dirs, err := paths.Find()
	if err != nil {
		return err
	}
	if len(args) == 1 {
		if err := dirs.Create(); err != nil {
			return err
		}
		if err := autoreply.SetPaused(dirs.Config, args[0] == "pause"); err != nil {
			return err
		}
	}
	if _, err := settingsInForce(ctx, ""); err != nil {
		return err
	}
	if autoreply.Paused(dirs.Config) {
		fmt.Println(i18n.T("autoreply.paused"))
	} else {
		fmt.Println(i18n.T("autoreply.active"))
	}
	for _, name := range []string{autoreply.OneShotFile, autoreply.LoopFile} {
		path := filepath.Join(dirs.Config, name)
		fmt.Printf("%s: %s\n", path, i18n.T("autoreply.count", "n", autoreply.Count(path)))
	}
	for _, problem := range autoreply.Problems(dirs.Config) {
		report(problem)
	}
	return nil
}
