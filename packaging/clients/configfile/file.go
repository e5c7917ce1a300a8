package configfile

import (
	"bytes"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"traybridge/internal/files"
	"traybridge/internal/i18n"
)

// File is a Document with the bytes that it came from. A missing file is an empty one.
type File struct {
	*Document
	Exists   bool
	Original []byte
	encoding encoding.Encoding
}

// Open reads a file. It changes nothing.
func Open(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if _, errLink := os.Lstat(path); err != nil && (!os.IsNotExist(err) || errLink == nil) {
		return nil, i18n.NewError("install.error.read", "path", path, "cause", err)
	}
	f := &File{Exists: err == nil, Original: data}
	text, _ := files.Text(data) // what does not decode cleanly is refused below
	if f.Document, err = Parse(path, text); err != nil {
		return nil, err
	}
	for _, f.encoding = range []encoding.Encoding{
		encoding.Nop,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.Equal(f.Bytes(), data) {
			return f, nil
		}
	}
	return nil, i18n.NewError("install.error.encoding", "path", path)
}

// Path is where the file is, or would be.
func (f *File) Path() string { return f.name }

// Bytes is the edited file in its own encoding.
func (f *File) Bytes() []byte {
	data, _ := f.encoding.NewEncoder().Bytes([]byte(f.text)) // these encoders take any text
	return data
}

// IsUTF16 tells of an encoding that Windows PowerShell writes and few clients read.
func (f *File) IsUTF16() bool { return f.encoding != encoding.Nop && f.encoding != unicode.UTF8BOM }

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

// Write replaces the file at path whole or not at all, making its folder if need be.
func Write(path string, data []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = files.Replace(path, data)
	}
	if err != nil {
		return i18n.NewError("install.error.write", "path", path, "cause", err)
	}
	return nil
}
