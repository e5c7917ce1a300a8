//go:build unix

package desktop

import (
	"os/exec"
	"syscall"
)

// startDetached gives the program its own session and no pipes, so that neither waits for the other.
func startDetached(argv []string) (exited <-chan error, err error) {
	command := exec.Command(argv[0], argv[1:]...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	result := make(chan error, 1)
	go func() { result <- command.Wait() }()
	return result, nil
}
