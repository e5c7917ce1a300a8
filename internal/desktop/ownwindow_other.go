//go:build !linux

package desktop

import "context"

// AwaitWindow returns nil: only X11 lets one program watch another's windows.
func AwaitWindow(context.Context, int) Window { return nil }
