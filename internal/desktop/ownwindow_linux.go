package desktop

import (
	"context"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"
)

// AwaitWindow returns the first window of the processes in a session, once the
// window manager has it. It returns nil when ctx ends, or where that cannot be seen.
func AwaitWindow(ctx context.Context, session int) Window {
	x := sharedX()
	if x == nil || session == 0 || onWayland() {
		return nil
	}
	defer x.watchRoot()()
	clientList, pid := x.namedAtom("_NET_CLIENT_LIST"), x.namedAtom("_NET_WM_PID")
	seen := map[uint32]bool{}
	for x.alive() {
		changed := x.events.Next()
		for _, id := range x.numbers(x.screen.Root, clientList) {
			if seen[id] {
				continue
			}
			seen[id] = true
			for _, owner := range x.numbers(xproto.Window(id), pid) {
				if leader, err := unix.Getsid(int(owner)); err == nil && leader == session {
					return xWindow{x, xproto.Window(id)}
				}
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

var rootWatchers struct {
	sync.Mutex
	count int
}

// watchRoot asks for the root window's changes only while someone waits for one:
// every change of focus would otherwise wake an idle daemon.
func (x *xServer) watchRoot() (stop func()) {
	add := func(n int) {
		rootWatchers.Lock()
		defer rootWatchers.Unlock()
		var mask uint32
		if rootWatchers.count += n; rootWatchers.count > 0 {
			mask = xproto.EventMaskPropertyChange
		}
		xproto.ChangeWindowAttributes(x.conn, x.screen.Root, xproto.CwEventMask, []uint32{mask})
	}
	add(1)
	return func() { add(-1) }
}

// numbers reads a property that is a list of 32-bit values.
func (x *xServer) numbers(window xproto.Window, property xproto.Atom) (values []uint32) {
	for rest := x.rawProperty(window, property); len(rest) >= 4; rest = rest[4:] {
		values = append(values, xgb.Get32(rest))
	}
	return values
}

type xWindow struct {
	x  *xServer
	id xproto.Window
}

func (w xWindow) SetTitle(title string) {
	for _, property := range []xproto.Atom{w.x.namedAtom("_NET_WM_NAME"), xproto.AtomWmName} {
		xproto.ChangeProperty(w.x.conn, xproto.PropModeReplace, w.id, property, w.x.namedAtom("UTF8_STRING"), 8, uint32(len(title)), []byte(title))
	}
}
