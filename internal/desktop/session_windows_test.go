package desktop

import (
	"image/color"
	"regexp"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
	_ "traybridge/packaging/windows"
)

func TestWindowsSession(t *testing.T) {
	if !Present() {
		t.Skip("this session has no desktop")
	}
	if _, known := Idle(); !known {
		t.Error("the idle time is unknown")
	}
	if name := Locale(); !regexp.MustCompile(`^[a-z]{2,3}-`).MatchString(name) {
		t.Errorf("the locale is %q", name)
	}
	picture, err := Capture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	width, height := screenSize()
	if size := picture.Bounds().Size(); width == 0 || size.X < width || size.Y < height || picture.At(0, 0).(color.RGBA).A != 0xFF {
		t.Errorf("captured %v of a %d×%d screen", size, width, height)
	}
}

func TestWindowsRaisesAndMinimisesByTitle(t *testing.T) {
	if !Present() {
		t.Skip("this session has no desktop")
	}
	runtime.LockOSThread() // the window goes with the thread
	const visibleWithFrame = 0x10CF0000
	window, err := win32.User32.Func("CreateWindowExW").Try(0, uintptr(unsafe.Pointer(win32.Text("STATIC"))),
		uintptr(unsafe.Pointer(win32.Text("(2) 收件箱 test - Browser"))), visibleWithFrame, 0, 0, 200, 200, 0, 0, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	minimised := func() bool { return win32.User32.Func("IsIconic").Call(window) != 0 }
	titles := []string{"no such title", "收件箱 test"}
	if !MinimiseWindow(titles) || !minimised() {
		t.Error("the window was not minimised")
	}
	if !RaiseWindow(titles) || minimised() {
		t.Error("the window was not restored")
	}
	if inFront := win32.Foreground() == win32.Window(window); WindowIsBehind(titles) == inFront || WindowIsBehind(titles[:1]) {
		t.Error("the wrong window counts as behind")
	}
	if RaiseWindow(titles[:1]) {
		t.Error("raised a window that is not there")
	}
	if AwaitWindow(t.Context(), int(windows.GetCurrentProcessId())) != win32.Window(window) {
		t.Error("the process's window was not found")
	}
}
