package desktop

import (
	"strings"
	"time"

	"github.com/jezek/xgb/xproto"
)

// CopiedFiles returns the file: URLs on the clipboard. Chromium keeps them from a
// page, which is given only the names and contents of pasted files.
func CopiedFiles() []string {
	x := sharedX()
	if x == nil {
		return nil
	}
	receiver, err := xproto.NewWindowId(x.conn)
	if err != nil {
		return nil
	}
	xproto.CreateWindow(x.conn, 0, receiver, x.screen.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	defer xproto.DestroyWindow(x.conn, receiver)
	list, answered := x.namedAtom("text/uri-list"), x.events.Next()
	xproto.ConvertSelection(x.conn, receiver, x.namedAtom("CLIPBOARD"), list, list, xproto.TimeCurrentTime)
	// The owner answers with one event, whether or not it has a list.
	select {
	case <-answered:
	case <-time.After(time.Second):
	}
	return strings.Fields(string(x.rawProperty(receiver, list)))
}
