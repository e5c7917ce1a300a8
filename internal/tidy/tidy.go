// Package tidy puts a process to rest when a burst of work is over. Left to itself
// the runtime gives memory back only gradually, and collects every two minutes for ever.
package tidy

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const (
	quiet = 700 * time.Millisecond
	// headroom is how far a resting process may grow before the collector is back.
	headroom = 8 << 20
)

var (
	mu    sync.Mutex
	timer *time.Timer
	// resume is set while the collector is off.
	resume func()
)

// Soon frees unused memory once no further call has come for a moment.
func Soon() {
	mu.Lock()
	defer mu.Unlock()
	resumeCollector()
	if timer == nil {
		timer = time.AfterFunc(quiet, rest)
	}
	timer.Reset(quiet)
}

func resumeCollector() {
	if resume != nil {
		resume()
		resume = nil
	}
}

// rest switches the collector off, which is the only way to stop its timer. Work
// that does not call Soon runs into the memory limit, and that collection calls it.
func rest() {
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)

	mu.Lock()
	defer mu.Unlock()
	resumeCollector()
	limit, percent := debug.SetMemoryLimit(int64(memory.Sys-memory.HeapReleased)+headroom), debug.SetGCPercent(-1)
	onCollection := runtime.AddCleanup(new([64]byte), func(struct{}) { Soon() }, struct{}{})
	resume = func() {
		onCollection.Stop()
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}
