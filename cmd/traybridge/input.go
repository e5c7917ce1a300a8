package main

import (
	"context"
	"io"
	"os"
	"strings"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
	"traybridge/internal/question"
)

// textArgument returns the argument, or standard input for "-" without the line
// break that ends it.
func textArgument(ctx context.Context, argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	// Room for a text at the limit in UTF-16 with CRLF; the queue names the limit itself.
	const atMost = 4 * question.MaxTextBytes
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, atMost+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", err
		}
	}
	if len(data) > atMost {
		return "", i18n.NewError("limit.stdin")
	}
	text, err := files.Text(data)
	if err == nil && strings.TrimSpace(text) == "" {
		err = i18n.NewError("error.empty_stdin") // a failed pipeline must not read as Finish
	}
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), err
}
