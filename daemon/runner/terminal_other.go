//go:build !unix

package runner

import "os"

func openOutput() (ours, theirs *os.File, err error) { return os.Pipe() }

func unattended() []string { return []string{"GIT_TERMINAL_PROMPT=0", "PYTHONUNBUFFERED=1"} }

// endLeftovers has nothing to do: a command's job ends with the daemon.
func endLeftovers([]string) {}
