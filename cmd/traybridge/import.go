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

func newImportCommand() *cobra.Command {
	return newCommand("import [DIR]", "help.import", "traybridge import\ntraybridge import ~/old/relay-mcp", cobra.MaximumNArgs(1), importRules)
}

func importRules(ctx context.Context, folders []string) error {
	dirs, err := paths.Find()
	if err != nil {
		return err
	}
	if len(folders) == 0 {
		if folders = autoreply.FindRelay(); len(folders) == 0 {
			return i18n.NewError("import.not_found")
		}
	}
	if err := dirs.Create(); err != nil {
		return err
	}
	added := false
	for _, folder := range folders {
		if folder, err = filepath.Abs(folder); err != nil {
			return err
		}
		imported, err := autoreply.Import(folder, dirs.Config)
		for _, skipped := range imported.Skipped {
			report(skipped)
		}
		switch {
		case err != nil:
			return err
		case imported.OneShot+imported.Loop == 0:
			fmt.Println(i18n.T("import.nothing_new", "path", folder))
		default:
			added = true
			fmt.Println(i18n.T("import.done", "path", folder, "oneshot", imported.OneShot, "loop", imported.Loop))
		}
	}
	if added {
		fmt.Println(i18n.T("import.paused", "path", dirs.Config))
	}
	_, err = settingsInForce(ctx, "")
	return err
}
