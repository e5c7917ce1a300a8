// Package files reads and replaces the small files that people also edit by hand.
package files

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes bytes as editors save them: UTF-8, or whatever a byte order mark names.
func Text(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// ReadText reads a file through Text.
func ReadText(path string) (string, error) {
	var data []byte
	err := whileBusy(func() (err error) {
		data, err = os.ReadFile(path)
		return err
	})
	if err != nil {
		return "", err
	}
	return Text(data)
}

// Replace writes a file whole or not at all. An existing file keeps its mode and
// a symlink stays a symlink; a new file is readable by its owner only.
func Replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return whileBusy(func() error { return atomic.WriteFile(path, bytes.NewReader(data)) })
}

// ReadTextIfExists treats a missing file as an empty one.
func ReadTextIfExists(path string) (string, error) {
	text, err := ReadText(path)
	if os.IsNotExist(err) {
		return "", nil
	}
	return text, err
}
