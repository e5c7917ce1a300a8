//go:build unix

package dialogs

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// supervisor runs "$@" and copies its output and exit status to the journal "$0".
// It holds the journal's lock on descriptor 3 for as long as it lives, and goes on
// when nobody reads its output any more. No text of a prompt is ever part of it.
const supervisor = `trap '' PIPE
echo $$ >&3
{ "$@" 3>&-; printf '\000%d\n' $?; } | { umask 077; PATH=$PATH:/usr/bin:/bin; exec tee -a "$0"; }`

// launch starts a program in a session of its own. journal may be nil.
func launch(run program, journal *os.File) (output io.ReadCloser, pid int, err error) {
	if journal == nil {
		if journal, err = os.OpenFile(os.DevNull, os.O_WRONLY, 0); err != nil {
			return nil, 0, err
		}
		defer journal.Close()
	} else if err := syscall.Flock(int(journal.Fd()), syscall.LOCK_EX); err != nil {
		return nil, 0, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, 0, err
	}
	defer writer.Close()

	cmd := exec.Command("/bin/sh", append([]string{"-c", supervisor, journal.Name()}, run.args...)...)
	cmd.Env, cmd.Stdout, cmd.ExtraFiles = run.env, writer, []*os.File{journal}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if run.stdin != "" {
		cmd.Stdin = strings.NewReader(run.stdin)
	}
	if err := cmd.Start(); err != nil {
		_ = reader.Close()
		return nil, 0, err
	}
	go func() { _ = cmd.Wait() }() // the status that matters comes through the pipe
	return reader, cmd.Process.Pid, nil
}

// running reports whether a journal's supervisor is alive.
func running(journal string) bool {
	return errors.Is(lockBriefly(journal, syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// awaitEnd returns once a journal's supervisor has ended.
func awaitEnd(journal string) { _ = lockBriefly(journal, 0) }

func lockBriefly(path string, flags int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|flags); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// terminate closes a dialog. pid is 0 for one that had ended already.
func terminate(pid int) {
	if pid > 1 {
		_ = syscall.Kill(-pid, syscall.SIGTERM)
	}
}
