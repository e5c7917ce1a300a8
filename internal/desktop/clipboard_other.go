//go:build !linux

package desktop

// CopiedFiles returns the file: URLs on the clipboard, which only X11 is asked for.
func CopiedFiles() []string { return nil }
