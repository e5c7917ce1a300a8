// Package columns measures text in a terminal's cells, of which a Chinese character
// takes two. go-runewidth would add megabytes of tables to the daemon for the same.
package columns

import (
	"unicode"

	"golang.org/x/text/width"
)

// OfRune returns 0, 1 or 2.
func OfRune(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// Of returns the width of a line.
func Of(line string) (columns int) {
	for _, r := range line {
		columns += OfRune(r)
	}
	return columns
}

// Cut returns at most limit columns of a line, and "…" if there was more.
func Cut(line string, limit int) string {
	for at, r := range line {
		if limit -= OfRune(r); limit < 0 {
			return line[:at] + "…"
		}
	}
	return line
}
