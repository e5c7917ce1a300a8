//go:build windows || (darwin && cgo)

package tray

import (
	"sync"
	"time"
)

// On these systems the tray needs an event loop. Each supplies startLoop and stopLoop.

// loopPatience bounds the wait for a loop that never gets ready, as on Windows with no taskbar.
const loopPatience = 10 * time.Second

var (
	loopStarted sync.Once
	loopReady   = make(chan struct{})
	built       bool
)

func attach(build func()) bool {
	loopStarted.Do(func() {
		if startLoop(func() { close(loopReady) }) {
			select {
			case <-loopReady:
			case <-time.After(loopPatience):
			}
		}
	})
	select {
	case <-loopReady:
	default:
		return false
	}
	if !built {
		built = true
		build()
	}
	return true
}

func detach() {
	if built {
		stopLoop()
	}
}
