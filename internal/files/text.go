package files

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// ReplaceText is Replace for text from ReadText: the file keeps the encoding that
// its byte order mark names.
func ReplaceText(path, text string) error {
	old, _ := os.ReadFile(path)
	data := []byte(text)
	var wide encoding.Encoding
	switch {
	case bytes.HasPrefix(old, []byte("\ufeff")):
		data = []byte("\ufeff" + text)
	case bytes.HasPrefix(old, []byte{0xFF, 0xFE}):
		wide = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(old, []byte{0xFE, 0xFF}):
		wide = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	if wide != nil {
		var err error
		if data, err = wide.NewEncoder().Bytes(data); err != nil {
			return err
		}
	}
	return Replace(path, data)
}
