package desktop

import (
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// RaiseWindow asks for the topmost window whose title holds one of titles to get
// the focus. Wayland lets no program do that, unless the window is on XWayland.
func RaiseWindow(titles []string) bool {
	const fromPager = 2 // window managers distrust the same request from an application
	return tellWindowManager(titles, "_NET_ACTIVE_WINDOW", fromPager)
}

// MinimiseWindow finds its window as RaiseWindow does.
func MinimiseWindow(titles []string) bool {
	const iconic = 3
	return tellWindowManager(titles, "WM_CHANGE_STATE", iconic)
}

func tellWindowManager(titles []string, request string, argument uint32) bool {
	x := sharedX()
	if x == nil {
		return false
	}
	window, found := x.titledWindow(titles)
	if !found {
		return false
	}
	message := xproto.ClientMessageEvent{
		Format: 32, Window: window, Type: x.namedAtom(request),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{argument, 0, 0, 0, 0}),
	}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	return xproto.SendEventChecked(x.conn, false, x.screen.Root, toManager, string(message.Bytes())).Check() == nil
}

func (x *xServer) titledWindow(titles []string) (xproto.Window, bool) {
	name := x.namedAtom("_NET_WM_NAME")
	stack := x.rawProperty(x.screen.Root, x.namedAtom("_NET_CLIENT_LIST_STACKING"))
	for at := len(stack) - 4; at >= 0; at -= 4 {
		window := xproto.Window(xgb.Get32(stack[at:]))
		title := string(x.rawProperty(window, name))
		if slices.ContainsFunc(titles, func(part string) bool { return strings.Contains(title, part) }) {
			return window, true
		}
	}
	return 0, false
}

func (x *xServer) namedAtom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(x.conn, false, uint16(len(name)), name).Reply()
	if err != nil || reply == nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

func (x *xServer) rawProperty(window xproto.Window, property xproto.Atom) []byte {
	const maxWords = 4096
	reply, err := xproto.GetProperty(x.conn, false, window, property, xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}
