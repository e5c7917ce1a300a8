package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// onParentExit notices a dead client even when one of its other children still holds
// our input open. A parent-death signal would not do: it fires when a thread ends.
func onParentExit(stop func()) {
	parent, err := unix.PidfdOpen(os.Getppid(), 0)
	if err != nil {
		return // an old kernel, or a parent outside our container
	}
	go func() {
		for {
			_, err := unix.Poll([]unix.PollFd{{Fd: int32(parent), Events: unix.POLLIN}}, -1)
			if err == nil {
				stop()
			}
			if !errors.Is(err, unix.EINTR) {
				return
			}
		}
	}()
}
