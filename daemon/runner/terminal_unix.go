//go:build unix

package runner

import (
	"os"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// openOutput gives the command a terminal to write to, so that it prints in colour
// and a line at a time, as it does for the user.
func openOutput() (ours, theirs *os.File, err error) {
	if ours, theirs, err = pty.Open(); err != nil {
		return os.Pipe() // a container may have no terminals
	}
	_ = pty.Setsize(ours, &pty.Winsize{Rows: terminalRows, Cols: terminalColumns})
	_, _ = term.MakeRaw(int(theirs.Fd())) // translating line ends is the slow part of a terminal
	return ours, theirs, nil
}

func unattended() []string {
	return []string{"TERM=xterm-256color", "PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0"}
}
