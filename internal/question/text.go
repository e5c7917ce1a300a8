package question

import (
	"strings"
	"unicode"
)

// Excerpt returns the start of text on one line, at most limit characters and an
// ellipsis. Control characters count as spaces, so the result is safe in a menu,
// a title, a header or a terminal.
func Excerpt(text string, limit int) string {
	var line strings.Builder
	length, gap := 0, false
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = length > 0
			continue
		}
		if gap {
			length++
		}
		if length >= limit {
			return line.String() + "…"
		}
		if gap {
			line.WriteByte(' ')
		}
		line.WriteRune(r)
		length, gap = length+1, false
	}
	return line.String()
}

// Printable replaces control characters other than line breaks and tabs with their
// visible symbols, so that an agent's text cannot drive a terminal or cut a C string.
func Printable(text string) string {
	const controlPictures = 0x2400
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return controlPictures + r
		default:
			return unicode.ReplacementChar
		}
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
