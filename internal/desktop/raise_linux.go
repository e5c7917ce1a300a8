package desktop

import (
	"slices"

	"github.com/jezek/xgb/xproto"
)

// RaiseWindow asks for the topmost window whose title holds one of titles to get
// the focus. Wayland lets no program do that, unless the window is on XWayland.
func RaiseWindow(titles []string) bool {
	const fromPager = 2 // window managers distrust the same request from an application
	x := sharedX()
	window, found := x.titledWindow(titles)
	if !found {
		return false
	}
	// A window that counts as active would not be told again, so it first loses the focus.
	if x.activeWindow() == window {
		xproto.SetInputFocus(x.conn, xproto.InputFocusPointerRoot, x.screen.Root, xproto.TimeCurrentTime)
	}
	return x.tellWindowManager(window, "_NET_ACTIVE_WINDOW", fromPager)
}

// MinimiseWindow finds its window as RaiseWindow does.
func MinimiseWindow(titles []string) bool {
	const iconic = 3
	x := sharedX()
	window, found := x.titledWindow(titles)
	return found && x.tellWindowManager(window, "WM_CHANGE_STATE", iconic)
}

// WindowIsBehind reports whether there is a window with such a title, and none of them is active.
func WindowIsBehind(titles []string) bool {
	x := sharedX()
	if x == nil || x.titleTest(titles)(x.activeWindow()) {
		return false
	}
	_, found := x.titledWindow(titles)
	return found
}

func (x *xServer) activeWindow() xproto.Window {
	if active := x.numbers(x.screen.Root, x.namedAtom("_NET_ACTIVE_WINDOW")); len(active) > 0 {
		return xproto.Window(active[0])
	}
	return xproto.WindowNone
}

func (x *xServer) tellWindowManager(window xproto.Window, request string, argument uint32) bool {
	message := xproto.ClientMessageEvent{
		Format: 32, Window: window, Type: x.namedAtom(request),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{argument, 0, 0, 0, 0}),
	}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	return xproto.SendEventChecked(x.conn, false, x.screen.Root, toManager, string(message.Bytes())).Check() == nil
}

func (x *xServer) titledWindow(titles []string) (xproto.Window, bool) {
	if x == nil {
		return 0, false
	}
	hasTitle := x.titleTest(titles)
	for _, id := range slices.Backward(x.numbers(x.screen.Root, x.namedAtom("_NET_CLIENT_LIST_STACKING"))) {
		if window := xproto.Window(id); hasTitle(window) {
			return window, true
		}
	}
	return 0, false
}

func (x *xServer) titleTest(titles []string) func(xproto.Window) bool {
	name := x.namedAtom("_NET_WM_NAME")
	return func(window xproto.Window) bool { return containsAny(string(x.rawProperty(window, name)), titles) }
}
