package win32

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	attachThreadInput   = User32.Func("AttachThreadInput")
	flashWindow         = User32.Func("FlashWindow")
	findWindow          = User32.Func("FindWindowExW")
	sendMessageTimeout  = User32.Func("SendMessageTimeoutW")
	getClientRect       = User32.Func("GetClientRect")
	getMonitorInfo      = User32.Func("GetMonitorInfoW")
	getWindowRect       = User32.Func("GetWindowRect")
	getWindowText       = User32.Func("GetWindowTextW")
	getWindowTextLength = User32.Func("GetWindowTextLengthW")
	isHungAppWindow     = User32.Func("IsHungAppWindow")
	isIconic            = User32.Func("IsIconic")
	monitorFromWindow   = User32.Func("MonitorFromWindow")
	postMessage         = User32.Func("PostMessageW")
	sendMessage         = User32.Func("SendMessageW")
	setForegroundWindow = User32.Func("SetForegroundWindow")
	setWindowPos        = User32.Func("SetWindowPos")
	showWindow          = User32.Func("ShowWindow")
)

const (
	swpNoSize     = 0x01
	swpNoMove     = 0x02
	swpNoZOrder   = 0x04
	swpNoActivate = 0x10

	hwndTopmost   = ^uintptr(0)
	hwndNoTopmost = ^uintptr(1)

	monitorDefaultToPrimary = 1
)

// Window is a window or a control.
type Window uintptr

// Box is a rectangle in pixels.
type Box struct{ X, Y, Width, Height int }

// BoxOf converts the system's form of a rectangle.
func BoxOf(r windows.Rect) Box {
	return Box{int(r.Left), int(r.Top), int(r.Right - r.Left), int(r.Bottom - r.Top)}
}

// Foreground is the window that gets the keys, or zero.
func Foreground() Window { return Window(windows.GetForegroundWindow()) }

// Send delivers a message and returns its result.
//
//go:uintptrescapes
func (w Window) Send(message, wParam, lParam uintptr) uintptr {
	return sendMessage.Call(uintptr(w), message, wParam, lParam)
}

// Post queues a message, from any thread.
func (w Window) Post(message, wParam, lParam uintptr) {
	postMessage.Call(uintptr(w), message, wParam, lParam)
}

// Text is a window's title, or what a control holds.
func (w Window) Text() string {
	buffer := make([]uint16, getWindowTextLength.Call(uintptr(w))+1)
	getWindowText.Call(uintptr(w), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	return windows.UTF16ToString(buffer)
}

// Show takes one of the windows.SW_ values.
func (w Window) Show(how uintptr) { showWindow.Call(uintptr(w), how) }

// Move places the window within its parent.
func (w Window) Move(to Box) {
	setWindowPos.Call(uintptr(w), 0, uintptr(to.X), uintptr(to.Y), uintptr(to.Width), uintptr(to.Height), swpNoZOrder|swpNoActivate)
}

// Inside is the area within the frame and scroll bars.
func (w Window) Inside() Box { return w.box(getClientRect) }

// Outside is the whole window, on the screen.
func (w Window) Outside() Box { return w.box(getWindowRect) }

func (w Window) box(get Func) Box {
	var r windows.Rect
	get.Call(uintptr(w), uintptr(unsafe.Pointer(&r)))
	return BoxOf(r)
}

// WorkArea is the window's monitor without the taskbar. The zero Window gives the primary one.
func (w Window) WorkArea() Box {
	var info struct {
		size          uint32
		monitor, work windows.Rect
		flags         uint32
	}
	info.size = uint32(unsafe.Sizeof(info))
	getMonitorInfo.Call(monitorFromWindow.Call(uintptr(w), monitorDefaultToPrimary), uintptr(unsafe.Pointer(&info)))
	return BoxOf(info.work)
}

// Raise puts the window in front and asks for the keyboard. Windows may refuse the
// keyboard to a background program; then the window's taskbar button flashes.
func (w Window) Raise() {
	if isIconic.Call(uintptr(w)) != 0 {
		w.Show(windows.SW_RESTORE)
	}
	for _, layer := range []uintptr{hwndTopmost, hwndNoTopmost} {
		setWindowPos.Call(uintptr(w), layer, 0, 0, 0, 0, swpNoMove|swpNoSize|swpNoActivate)
	}
	if setForegroundWindow.Call(uintptr(w)) == 0 && !w.takeKeyboard() {
		flashWindow.Call(uintptr(w), 1)
	}
}

// takeKeyboard asks again while sharing the input queue of the window in front, which may hand it over.
func (w Window) takeKeyboard() bool {
	front := Foreground()
	if front == 0 || isHungAppWindow.Call(uintptr(front)) != 0 {
		return false
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	theirs, _ := windows.GetWindowThreadProcessId(windows.HWND(front), nil)
	ours := windows.GetCurrentThreadId()
	attachThreadInput.Call(uintptr(ours), uintptr(theirs), 1)
	defer attachThreadInput.Call(uintptr(ours), uintptr(theirs), 0)
	return setForegroundWindow.Call(uintptr(w)) != 0
}

// SetTitle changes a window's title, and gives up on a program that does not respond.
func (w Window) SetTitle(title string) {
	const setText, abortIfHung, milliseconds = 0x000C, 2, 1000
	sendMessageTimeout.Call(uintptr(w), setText, 0, uintptr(unsafe.Pointer(Text(title))), abortIfHung, milliseconds, 0)
}

// Process is the id of the window's owner.
func (w Window) Process() int {
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(windows.HWND(w), &pid)
	return int(pid)
}

// FindWindow returns the foremost visible top-level window that matches.
func FindWindow(matches func(Window) bool) (window Window, found bool) {
	// The list may be reordered under the walk, which must end all the same.
	for range 1 << 16 {
		if window = Window(findWindow.Call(0, uintptr(window), 0, 0)); window == 0 {
			break
		}
		if windows.IsWindowVisible(windows.HWND(window)) && matches(window) {
			return window, true
		}
	}
	return 0, false
}
