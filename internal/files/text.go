package files

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding/unicode"
)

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
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if os.IsExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(text())
	return err
}
