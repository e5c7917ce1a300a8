package desktop

import (
	"context"
	"time"

	"traybridge/internal/win32"
)

// AwaitWindow returns a process's first window once it shows, or nil when ctx ends.
func AwaitWindow(ctx context.Context, pid int) Window {
	// Being told would take a message loop, for a wait that lasts a few rounds.
	const round, patience = 20 * time.Millisecond, 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for pid != 0 && ctx.Err() == nil {
		if window, found := win32.FindWindow(func(w win32.Window) bool { return w.Process() == pid }); found {
			return window
		}
		time.Sleep(round)
	}
	return nil
}
