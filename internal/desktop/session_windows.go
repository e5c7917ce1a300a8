package desktop

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
)

var (
	getLastInputInfo         = win32.User32.Func("GetLastInputInfo")
	getProcessWindowStation  = win32.User32.Func("GetProcessWindowStation")
	getUserObjectInformation = win32.User32.Func("GetUserObjectInformationW")
	getTickCount             = win32.Kernel32.Func("GetTickCount")
)

// present is false in a service or an SSH session, whose windows nobody would see.
func present() bool {
	const askFlags, visible = 1, 1
	var station struct{ _, _, flags uint32 }
	getUserObjectInformation.Call(getProcessWindowStation.Call(), askFlags, uintptr(unsafe.Pointer(&station)), unsafe.Sizeof(station), 0)
	return station.flags&visible != 0
}

// adopt has nothing to take: a process belongs to its session for life.
func adopt(map[string]string) bool { return false }

func idle() (time.Duration, bool) {
	var input struct{ size, tick uint32 }
	input.size = uint32(unsafe.Sizeof(input))
	if getLastInputInfo.Call(uintptr(unsafe.Pointer(&input))) == 0 {
		return 0, false
	}
	// The ticks wrap round after 49 days, and injected input may be stamped a little ahead.
	return max(0, time.Duration(int32(uint32(getTickCount.Call())-input.tick))*time.Millisecond), true
}

func screenSize() (width, height int) {
	area := win32.Foreground().WorkArea()
	return area.Width, area.Height
}

func locale() string {
	if languages, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME); len(languages) > 0 {
		return languages[0]
	}
	return ""
}
