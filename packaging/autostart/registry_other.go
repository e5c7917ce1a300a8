//go:build !windows

package autostart

// userRegistry is never used away from Windows.
type userRegistry struct{ values }
