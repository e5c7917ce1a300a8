//go:build !linux && (!darwin || cgo)

package survey

import "context"

func (s *Survey) addSystem(context.Context) { s.Tray = true }
