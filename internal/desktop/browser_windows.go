package desktop

import (
	"os/exec"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"traybridge/internal/win32"
)

var assocQueryString = win32.Shlwapi.Func("AssocQueryStringW")

func browserCommand(url string) ([]string, error) {
	program := defaultBrowser()
	switch {
	case program == "":
		// A browser from the Store may have no program to name. The shell knows how to start it.
		return []string{"rundll32.exe", "url.dll,FileProtocolHandler", url}, nil
	case isChromium(program):
		return []string{program, "--app=" + url}, nil
	}
	return []string{program, url}, nil
}

// defaultBrowser is the program that opens web addresses, if this process can run it.
func defaultBrowser() string {
	const isProtocol, ignoreUnknown, executable = 0x1000, 0x400, 2
	path := make([]uint16, 1024)
	length := uint32(len(path))
	if assocQueryString.Call(isProtocol|ignoreUnknown, executable, uintptr(unsafe.Pointer(win32.Text("http"))),
		uintptr(unsafe.Pointer(win32.Text("open"))), uintptr(unsafe.Pointer(&path[0])), uintptr(unsafe.Pointer(&length)))&0xFFFFFFFF != 0 {
		return ""
	}
	program := windows.UTF16ToString(path)
	if _, err := exec.LookPath(program); err != nil || strings.Contains(program, `\WindowsApps\`) {
		return ""
	}
	return program
}

func startDetached(command *exec.Cmd) (*exec.Cmd, error) { return win32.StartDetached(command) }

// RaiseWindow brings up the window whose title contains one of titles, and reports whether there is one.
func RaiseWindow(titles []string) bool {
	window, found := titled(titles)
	if found {
		window.Raise()
	}
	return found
}

// MinimiseWindow minimises that window, which gives the keyboard to the one behind.
func MinimiseWindow(titles []string) bool {
	window, found := titled(titles)
	if found {
		window.Show(windows.SW_MINIMIZE)
	}
	return found
}

// WindowIsBehind reports whether there is a window with such a title, and none of them is active.
func WindowIsBehind(titles []string) bool {
	_, found := titled(titles)
	return found && !containsAny(win32.Foreground().Text(), titles)
}

func titled(titles []string) (win32.Window, bool) {
	return win32.FindWindow(func(window win32.Window) bool { return containsAny(window.Text(), titles) })
}
