//go:build unix

package rpc

import (
	"os"
	"os/exec"
	"syscall"
)

var systemVariables = []string{"USER", "LOGNAME", "SHELL", "TMPDIR", "SSH_AUTH_SOCK"}

// spawnDetached starts a program in a session of its own, behind a shell that exits
// at once. Clients kill their server's process group, and some all its descendants.
func spawnDetached(program string, args, environment []string, dir string, output *os.File) error {
	shell := exec.Command("/bin/sh", append([]string{"-c", `"$0" "$@" &`, program}, args...)...)
	shell.Env, shell.Dir, shell.Stdout, shell.Stderr = environment, dir, output, output
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return shell.Run()
}
