//go:build unix

package files

func whileBusy(try func() error) error { return try() }
