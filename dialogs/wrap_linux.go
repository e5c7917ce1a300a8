package dialogs

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"traybridge/internal/columns"
	"traybridge/internal/question"
)

func widestOf(lines []string) (widest int) {
	for _, line := range lines {
		widest = max(widest, columns.Of(line))
	}
	return widest
}

// wrap breaks text into at most limit lines, and reports whether that is all of it.
func wrap(text string, width, limit int) (lines []string, whole bool) {
	// No line holds more than this, however many combining marks it has.
	const maxColumnBytes = 16
	most := (limit + 1) * width * maxColumnBytes
	whole = len(text) <= most
	text = question.Printable(strings.ToValidUTF8(text[:min(len(text), most)], "\uFFFD"))
	text = strings.NewReplacer("\t", "    ", "\u2028", "\n", "\u2029", "\n").Replace(text)
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		indent := hangingIndent(paragraph, width)
		for {
			if len(lines) == limit {
				return lines, false
			}
			line, rest := breakLine(paragraph, width, len(indent))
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
func hangingIndent(paragraph string, width int) string {
	body := strings.TrimLeft(paragraph, " ")
	indent := len(paragraph) - len(body)
	marker, _, _ := strings.Cut(body, " ")
	number, numbered := strings.CutSuffix(marker, ".")
	if _, err := strconv.Atoi(number); (numbered && err == nil) || slices.Contains([]string{"•", "-", "☐", "☑", ">"}, marker) {
		indent += 1 + 2*utf8.RuneCountInString(number) + len(marker) - len(number) // spaces are half as wide as digits
	}
	return strings.Repeat(" ", min(indent, width/2))
}

// breakLine breaks at a space or beside a wide character, and inside a word only when it must.
func breakLine(text string, width, indent int) (line, rest string) {
	const neverFirst = "，。、；：！？）」』】》”’,.;:!?)"
	used, breakAt, afterWide := 0, 0, false
	for at, r := range text {
		cells := columns.OfRune(r)
		if at > indent && cells > 0 && (r == ' ' || cells > 1 || afterWide) && !strings.ContainsRune(neverFirst, r) {
			breakAt = at
		}
		if used += cells; used > width {
			if breakAt == 0 {
				breakAt = at
			}
			return text[:breakAt], strings.TrimLeft(text[breakAt:], " ")
		}
		afterWide = cells > 1
	}
	return text, ""
}
