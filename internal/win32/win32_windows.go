// Package win32 holds the calls into user32 and its neighbours that
// golang.org/x/sys/windows lacks and that more than one package needs.
package win32

import (
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The system libraries. Each is loaded at its first call.
var (
	User32   = Library{windows.NewLazySystemDLL("user32.dll")}
	GDI32    = Library{windows.NewLazySystemDLL("gdi32.dll")}
	Kernel32 = Library{windows.NewLazySystemDLL("kernel32.dll")}
	Shlwapi  = Library{windows.NewLazySystemDLL("shlwapi.dll")}
	Comctl32 = Library{windows.NewLazySystemDLL("comctl32.dll")}
)

// Library is a DLL of the system's own.
type Library struct{ dll *windows.LazyDLL }

// Func names one of the library's functions.
func (l Library) Func(name string) Func { return Func{l.dll.NewProc(name)} }

// Func is a function of a Library.
type Func struct{ proc *windows.LazyProc }

// Exists is false for a function that is newer than this system, and that Call would panic on.
func (f Func) Exists() bool { return f.proc.Find() == nil }

// Call returns the function's result.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	result, _, _ := f.proc.Call(args...)
	return result
}

// Try is Call for the functions that return zero when they fail.
//
//go:uintptrescapes
func (f Func) Try(args ...uintptr) (uintptr, error) {
	result, _, err := f.proc.Call(args...)
	if result == 0 {
		return 0, os.NewSyscallError(f.proc.Name, err)
	}
	return result, nil
}

// Text converts a string for a call. A NUL would end it early, so it is shown as U+FFFD.
func Text(text string) *uint16 {
	converted, _ := windows.UTF16PtrFromString(strings.ReplaceAll(text, "\x00", "\ufffd"))
	return converted
}

// Pointer reads a message parameter that the system has filled with an address of its own.
func Pointer[T any](parameter uintptr) *T { return *(**T)(unsafe.Pointer(&parameter)) }
