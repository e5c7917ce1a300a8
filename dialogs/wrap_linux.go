package dialogs

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"traybridge/internal/question"
)

func widestOf(lines []string) (widest int) {
	for _, line := range lines {
		columns := 0
		for _, r := range line {
			columns += columnsOf(r)
		}
		widest = max(widest, columns)
	}
	return widest
}

// columnsOf does without go-runewidth, which would build megabytes of tables for the first arrow.
func columnsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// wrap breaks text into at most limit lines, and reports whether that is all of it.
func wrap(text string, columns, limit int) (lines []string, whole bool) {
	// No line holds more than this, however many combining marks it has.
	const maxColumnBytes = 16
	most := (limit + 1) * columns * maxColumnBytes
	whole = len(text) <= most
	text = question.Printable(strings.ToValidUTF8(text[:min(len(text), most)], "\uFFFD"))
	text = strings.NewReplacer("\t", "    ", "\u2028", "\n", "\u2029", "\n").Replace(text)
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		indent := hangingIndent(paragraph, columns)
		for {
			if len(lines) == limit {
				return lines, false
			}
			line, rest := breakLine(paragraph, columns, len(indent))
			lines = append(lines, line)
			if rest == "" {
				break
			}
			paragraph = indent + rest
		}
	}
	return lines, whole
}

// hangingIndent lines up the rest of a list item or an indented line under its start.
func hangingIndent(paragraph string, columns int) string {
	body := strings.TrimLeft(paragraph, " ")
	indent := len(paragraph) - len(body)
	marker, _, _ := strings.Cut(body, " ")
	number, numbered := strings.CutSuffix(marker, ".")
	if _, err := strconv.Atoi(number); (numbered && err == nil) || slices.Contains([]string{"•", "-", "☐", "☑", ">"}, marker) {
		indent += 1 + 2*utf8.RuneCountInString(number) + len(marker) - len(number) // spaces are half as wide as digits
	}
	return strings.Repeat(" ", min(indent, columns/2))
}

// breakLine breaks at a space or beside a wide character, and inside a word only when it must.
func breakLine(text string, columns, indent int) (line, rest string) {
	const neverFirst = "，。、；：！？）」』】》”’,.;:!?)"
	used, breakAt, afterWide := 0, 0, false
	for at, r := range text {
		cells := columnsOf(r)
		if at > indent && cells > 0 && (r == ' ' || cells > 1 || afterWide) && !strings.ContainsRune(neverFirst, r) {
			breakAt = at
		}
		if used += cells; used > columns {
			if breakAt == 0 {
				breakAt = at
			}
			return text[:breakAt], strings.TrimLeft(text[breakAt:], " ")
		}
		afterWide = cells > 1
	}
	return text, ""
}
