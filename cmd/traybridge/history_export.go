package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"traybridge/daemon/inbox"
	"traybridge/internal/files"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
	"traybridge/internal/rpc"
)

func newHistoryExportCommand() *cobra.Command {
	var formatName, search string
	const example = "traybridge history export history.md\ntraybridge history export --format json --search migration"
	command := newCommand("export [FILE]", "help.history_export", example, cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		file := strings.Join(args, "")
		format, err := exportFormat(formatName, file)
		if err != nil {
			return err
		}
		if file == "" || file == "-" {
			return exportHistory(ctx, os.Stdout, format, search)
		}
		// Whole or not at all, so that a failure leaves an earlier export as it was.
		var export bytes.Buffer
		if err := exportHistory(ctx, &export, format, search); err != nil {
			return err
		}
		if err := files.Replace(file, export.Bytes()); err != nil {
			return i18n.NewError("export.unwritable", "path", file, "cause", err)
		}
		return nil
	})
	command.Flags().StringVar(&formatName, "format", "", i18n.T("flag.export_format"))
	command.Flags().StringVar(&search, "search", "", i18n.T("flag.search"))
	return command
}

func exportFormat(name, file string) (inbox.Format, error) {
	if name != "" {
		return inbox.ParseFormat(name)
	}
	if format, err := inbox.ParseFormat(strings.TrimPrefix(filepath.Ext(file), ".")); err == nil {
		return format, nil
	}
	return inbox.JSON, nil
}

func exportHistory(ctx context.Context, to io.Writer, format inbox.Format, text string) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	defer client.Close()
	return inbox.Export(to, format, text, func(search question.Search) (page question.Page, err error) {
		err = client.Call(ctx, rpc.MethodHistory, search, &page)
		return page, err
	})
}
