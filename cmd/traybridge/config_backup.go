package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"traybridge/daemon"
	"traybridge/daemon/autoreply"
	"traybridge/daemon/backup"
	"traybridge/internal/i18n"
)

func backUpSettings(_ context.Context, args []string) error {
	file, err := settingsFile()
	if err != nil {
		return err
	}
	path, err := daemon.Backups(file).Create(strings.Join(args, ""))
	if err == nil {
		fmt.Println(path)
	}
	return err
}

func restoreSettings(ctx context.Context, args []string) error {
	file, err := settingsFile()
	if err != nil {
		return err
	}
	keeper := daemon.Backups(file)
	if len(args) == 0 {
		backups := slices.DeleteFunc(keeper.List(), func(kept backup.Backup) bool { return kept.Replaced })
		if len(backups) == 0 {
			return i18n.NewError("config.no_backups")
		}
		args = []string{backups[0].Path}
	}
	replaced, err := keeper.Restore(args[0])
	if err != nil {
		return err
	}
	fmt.Println(i18n.T("config.restored", "path", args[0]))
	fmt.Println(i18n.T("config.replaced", "path", replaced))
	if dir := filepath.Dir(file.Path); autoreply.Paused(dir) {
		fmt.Println(i18n.T("import.paused", "path", dir))
	}
	_, err = settingsInForce(ctx, "")
	return err
}
