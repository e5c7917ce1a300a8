package dialogs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"traybridge/dialogs/form"
	"traybridge/dialogs/winform"
)

// WindowCommand is the argument with which a program that opens dialogs is run
// again to own one's window. It must then call ServeWindow.
const WindowCommand = "pop-up-window"

func command(prompt Prompt) (program, error) {
	self, err := os.Executable()
	if err != nil {
		return program{}, err
	}
	return formProgram(formOf(prompt, "Ctrl+Enter"), self, WindowCommand)
}

func interpret(_ Prompt, output string, status int) (Result, error) {
	return formResult(WindowCommand, output, status)
}

// ServeWindow shows the form on standard input. Standard error is its journal.
func ServeWindow() {
	output := everyWriter{os.Stderr, os.Stdout}
	reporter := form.Reporter{To: output}
	var f form.Form
	err := json.NewDecoder(os.Stdin).Decode(&f)
	if err == nil {
		err = winform.Show(f, func(entry form.Entry, action form.Action) { _ = reporter.Report(entry, action) })
	}
	// The status is all that reaches the log, so it is the system's error code where there is one.
	var status syscall.Errno
	if err != nil && !errors.As(err, &status) {
		status = 1
	}
	fmt.Fprintf(output, "\x00%d\n", uint32(status))
}

// everyWriter goes on when one writer fails: a dead daemon or a full disk must not cost the other copy.
type everyWriter []io.Writer

func (writers everyWriter) Write(data []byte) (int, error) {
	for _, writer := range writers {
		_, _ = writer.Write(data)
	}
	return len(data), nil
}
