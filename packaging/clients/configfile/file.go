package configfile

import (
	"bytes"
	"os"
	"path/filepath"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// File is a Document with the bytes that it came from. A missing file is an empty one.
type File struct {
	*Document
	Exists   bool
	Original []byte
	// Unedited is the text of Original.
	Unedited string
}

// Open reads a file. It changes nothing.
func Open(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if _, errLink := os.Lstat(path); err != nil && (!os.IsNotExist(err) || errLink == nil) {
		return nil, i18n.NewError("install.error.read", "path", path, "cause", err)
	}
	f := &File{Exists: err == nil, Original: data}
	f.Unedited, _ = files.Text(data) // what does not decode does not parse either
	f.Document, err = Parse(path, f.Unedited)
	return f, err
}

// Path is where the file is, or would be.
func (f *File) Path() string { return f.name }

// IsUTF16 tells of an encoding that Windows PowerShell writes and few clients read.
func (f *File) IsUTF16() bool { return bytes.IndexByte(f.Original, 0) >= 0 }

// HasByteOrderMark tells of what Windows PowerShell puts before UTF-8 too.
func (f *File) HasByteOrderMark() bool { return string(f.Original) != f.Unedited }

// Writable refuses a file that is read-only, or that another program has saved since Open.
func (f *File) Writable() error {
	if info, err := os.Stat(f.name); err == nil && info.Mode()&0o200 == 0 {
		return i18n.NewError("install.error.read_only", "path", f.name)
	}
	if now, _ := os.ReadFile(f.name); !bytes.Equal(now, f.Original) {
		return i18n.NewError("install.error.changed", "path", f.name)
	}
	return nil
}

// Save writes the edited text, in the file's own encoding.
func (f *File) Save() error {
	return inFolder(f.name, func() error { return files.ReplaceText(f.name, f.text) })
}

// Write replaces the file at path whole or not at all.
func Write(path string, data []byte) error {
	return inFolder(path, func() error { return files.Replace(path, data) })
}

func inFolder(path string, write func() error) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = write()
	}
	if err != nil {
		return i18n.NewError("install.error.write", "path", path, "cause", err)
	}
	return nil
}
