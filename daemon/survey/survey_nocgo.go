//go:build darwin && !cgo

package survey

import "context"

// addSystem leaves Tray false: the menu bar icon needs cgo.
func (*Survey) addSystem(context.Context) {}
