package files

import (
	"bytes"
	"os"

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

// ReadTextIfExists treats a missing file as an empty one.
func ReadTextIfExists(path string) (string, error) {
	text, err := ReadText(path)
	if os.IsNotExist(err) {
		return "", nil
	}
	return text, err
}

// ReplaceText is Replace for text from ReadText: the file keeps its encoding.
func ReplaceText(path, text string) error {
	return Replace(path, EncodeLike(path, text))
}

// EncodeLike undoes Text, going by the byte order mark of the file at path.
func EncodeLike(path, text string) []byte {
	old, _ := os.ReadFile(path)
	encoding := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	switch {
	case bytes.HasPrefix(old, []byte("\ufeff")):
		return []byte("\ufeff" + text)
	case bytes.HasPrefix(old, []byte{0xFE, 0xFF}):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !bytes.HasPrefix(old, []byte{0xFF, 0xFE}):
		return []byte(text)
	}
	data, _ := encoding.NewEncoder().Bytes([]byte(text)) // it replaces what it cannot encode
	return data
}

// Seed gives a missing file its first text, and leaves an existing one alone.
func Seed(path string, text func() string) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := Create(path, []byte(text())); !os.IsExist(err) {
		return err
	}
	return nil
}
