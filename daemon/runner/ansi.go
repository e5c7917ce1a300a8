package runner

import (
	"bytes"
	"strconv"
)

const escape = 0x1b

// terminal receives what scan finds in one line.
type terminal interface {
	text(run []byte)
	// rewind: the cursor went to the start of the line, so further text replaces it.
	rewind()
	backspace()
	control(final byte, parameters []byte)
}

// scan splits a line into text and escape sequences, dropping other control characters.
func scan(line []byte, to terminal) {
	for len(line) > 0 {
		plain := 0
		for plain < len(line) && !isControl(line[plain]) {
			plain++
		}
		switch {
		case plain > 0:
			to.text(line[:plain])
			line = line[plain:]
		case line[0] == escape:
			line = scanEscape(line[1:], to)
		case line[0] == '\r':
			to.rewind()
			line = line[1:]
		case line[0] == '\b':
			to.backspace()
			line = line[1:]
		default:
			line = line[1:]
		}
	}
}

func isControl(b byte) bool { return (b < ' ' && b != '\t' && b != '\n') || b == 0x7f }

// scanEscape reads the sequence that follows ESC, and returns what follows that.
func scanEscape(line []byte, to terminal) []byte {
	if len(line) == 0 {
		return nil
	}
	switch line[0] {
	case '[':
		end := 1
		for end < len(line) && line[end] >= ' ' && line[end] < '@' {
			end++
		}
		if end == len(line) {
			return nil
		}
		if final := line[end]; final == 'F' || (final == 'G' && number(line[1:end]) <= 1) {
			to.rewind()
		}
		to.control(line[end], line[1:end])
		return line[end+1:]
	case '8': // the older spelling of ESC [ u
		to.control('u', nil)
	case ']', 'P', '_', '^', 'X': // a title, a link or the like, up to BEL or ESC \
		if end := bytes.IndexAny(line, "\a\x1b"); end >= 0 {
			return line[end:]
		}
		return nil
	}
	for len(line) > 1 && line[0] >= ' ' && line[0] < '0' {
		line = line[1:]
	}
	return line[1:]
}

func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return n
}
