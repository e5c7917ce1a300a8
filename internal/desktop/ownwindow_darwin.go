package desktop

import "context"

// AwaitWindow returns nil: macOS lets no program touch another's alert, which floats in front anyway.
func AwaitWindow(context.Context, int) Window { return nil }
