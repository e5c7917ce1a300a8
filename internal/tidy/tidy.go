// Package tidy gives memory back to the system when a burst of work is over. The
// runtime would do so only gradually, waking an idle process for minutes.
package tidy

import (
	"runtime/debug"
	"sync"
	"time"
)

const quiet = 700 * time.Millisecond

var timer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(quiet, debug.FreeOSMemory) })

// Soon frees unused memory once no further call has come for a moment.
func Soon() { timer().Reset(quiet) }
