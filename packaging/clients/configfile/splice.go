package configfile

import (
	"regexp"
	"strings"
	"sync"
)

// node is the place of a value in the text. start is where its key begins, if it has one.
type node struct {
	key                    Path
	start, valueStart, end int
	// items are what stands between its brackets or braces.
	items []node
}

const whitespace = " \t\r\n"

// trivia matches the white space and comments, of either format, at the start of a text.
var trivia = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\s|(?://|#)[^\r\n]*|/\*(?s:.*?)\*/)*`)
})

// commaAfter returns the position of the comma that follows an item, or -1.
func (n node) commaAfter(text string, item int) int {
	at := n.items[item].end
	at += len(trivia().FindString(text[at:n.end]))
	if text[at] != ',' {
		return -1
	}
	return at
}

// tail is where the last line of content before the closing bracket ends.
func (n node) tail(text string) (at int, closesOnLaterLine bool) {
	at = len(strings.TrimRight(text[:n.end-1], whitespace))
	if lineBreak := strings.IndexAny(text[at:n.end], "\r\n"); lineBreak >= 0 {
		return at + lineBreak, true
	}
	return at, false
}

// withItem appends an item in the layout of the one before it.
func (n node) withItem(text, item string) string {
	if len(n.items) == 0 {
		return text[:n.valueStart+1] + item + text[n.valueStart+1:]
	}
	last := n.items[len(n.items)-1]
	if !beginsLine(text, last.start) {
		return text[:last.end] + ", " + item + text[last.end:]
	}
	tail, _ := n.tail(text)
	line := newline(text) + indentAt(text, last.start) + item
	if n.commaAfter(text, len(n.items)-1) >= 0 {
		return text[:tail] + line + "," + text[tail:]
	}
	return text[:last.end] + "," + text[last.end:tail] + line + text[tail:]
}

// withoutItem undoes withItem, wherever the item has moved since. Comments stay.
func (n node) withoutItem(text string, index int) string {
	item := n.items[index]
	before, after := text[:item.start], text[item.end:]
	if comma := n.commaAfter(text, index); comma >= 0 && (index == 0 || beginsLine(text, item.start)) {
		after = text[item.end:comma] + text[comma+1:]
	} else if index > 0 {
		comma := n.commaAfter(text, index-1)
		before = text[:comma] + text[comma+1:item.start]
	}
	rest := strings.TrimLeft(after, " \t")
	switch {
	case len(n.items) == 1 && strings.Trim(text[n.valueStart+1:item.start]+after[:len(after)-len(text[n.end-1:])], whitespace) == "":
		return text[:n.valueStart+1] + text[n.end-1:]
	case beginsLine(text, item.start) && strings.IndexAny(rest, "\r\n") == 0:
		return trimLineBreak(strings.TrimRight(before, " \t")) + after
	case beginsLine(text, item.start) || index == 0:
		return before + rest
	default:
		return strings.TrimRight(before, " \t") + after
	}
}

// newline is the line ending that the text uses first.
func newline(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func trimLineBreak(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd is the position of the next line ending, or of the text's end.
func lineEnd(text string, at int) int {
	if length := strings.IndexAny(text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(text)
}

func lineNumber(text string, at int) int { return strings.Count(text[:at], "\n") + 1 }

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func beginsLine(text string, at int) bool {
	return lineStart(text, at)+len(indentAt(text, at)) == at
}
