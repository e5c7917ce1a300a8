//go:build unix

package desktop

import (
	"os/exec"
	"syscall"
)

// startDetached gives the program its own session and no pipes, so that neither waits for the other.
func startDetached(command *exec.Cmd) (*exec.Cmd, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command, command.Start()
}
