package win32

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// StartDetached starts a copy of cmd with no console, and outside this process's
// job: IDEs and terminals end everything in their job when they close.
func StartDetached(cmd *exec.Cmd) (*exec.Cmd, error) {
	start := func(flags uint32) (*exec.Cmd, error) {
		attempt := &exec.Cmd{
			Path: cmd.Path, Args: cmd.Args, Env: cmd.Env, Dir: cmd.Dir, Err: cmd.Err,
			Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,
			SysProcAttr: &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP | flags},
		}
		return attempt, attempt.Start()
	}
	started, err := start(windows.CREATE_BREAKAWAY_FROM_JOB)
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) { // the job lets nothing leave
		return start(0)
	}
	return started, err
}

// Close releases a handle.
func Close(handle windows.Handle) { _ = windows.CloseHandle(handle) }
