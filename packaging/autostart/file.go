package autostart

import (
	"os"
	"path/filepath"

	"traybridge/internal/files"
)

// BackupSuffix names the copy of a file as it was before traybridge last changed it.
const BackupSuffix = ".traybridge.bak"

// entryFile is the path of an entry that is a file of its own.
type entryFile string

func (f entryFile) place() string { return string(f) }

func (f entryFile) save(text string) error {
	if err := os.MkdirAll(filepath.Dir(f.place()), 0o700); err != nil {
		return err
	}
	// The entry being replaced may have been written by hand.
	if earlier, err := os.ReadFile(f.place()); err == nil {
		if err := files.Replace(f.place()+BackupSuffix, earlier); err != nil {
			return err
		}
	}
	return files.Replace(f.place(), []byte(text))
}

func (f entryFile) remove() error {
	if err := os.Remove(f.place()); !os.IsNotExist(err) {
		return err
	}
	return nil
}
