package autostart

import (
	"os"
	"path/filepath"

	"traybridge/internal/files"
)

// entryFile is the path of an entry that is a file of its own.
type entryFile string

func (f entryFile) place() string { return string(f) }

func (f entryFile) save(text string) error {
	if err := os.MkdirAll(filepath.Dir(f.place()), 0o700); err != nil {
		return err
	}
	return files.Replace(f.place(), []byte(text))
}

func (f entryFile) remove() error {
	if err := os.Remove(f.place()); !os.IsNotExist(err) {
		return err
	}
	return nil
}
