// Package files reads and replaces the small files that people also edit by hand.
package files

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Replace writes a file whole or not at all. An existing file keeps its mode and
// a symlink stays a symlink; a new file is readable by its owner only.
func Replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return whileBusy(func() error { return atomic.WriteFile(path, bytes.NewReader(data)) })
}

// Rename is os.Rename, but outwaits a reader of the file that it replaces.
func Rename(from, to string) error {
	return whileBusy(func() error { return os.Rename(from, to) })
}

// Create writes a file that must not exist, readable by its owner only. It leaves no half of one.
func Create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
