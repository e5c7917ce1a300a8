package runner

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

const escape = 0x1b

// Style is how a terminal would draw some text.
type Style struct {
	// A colour is "0" to "15", for the theme to choose, or "#rrggbb".
	Colour     string `json:"colour,omitempty"`
	Background string `json:"background,omitempty"`
	Bold       bool   `json:"bold,omitempty"`
	Dim        bool   `json:"dim,omitempty"`
	Italic     bool   `json:"italic,omitempty"`
	Underline  bool   `json:"underline,omitempty"`
}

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

// apply follows a "select graphic rendition" sequence.
func (s *Style) apply(parameters string) {
	var codes []int
	for code := range strings.SplitSeq(strings.NewReplacer("::", ";", ":", ";").Replace(parameters), ";") {
		codes = append(codes, number([]byte(code)))
	}
	for len(codes) > 0 {
		code := codes[0]
		codes = codes[1:]
		switch {
		case code == 0:
			*s = Style{}
		case code == 1:
			s.Bold = true
		case code == 2:
			s.Dim = true
		case code == 22:
			s.Bold, s.Dim = false, false
		case code == 3 || code == 23:
			s.Italic = code == 3
		case code == 4 || code == 24:
			s.Underline = code == 4
		case code/10 == 3 || code/10 == 9:
			s.Colour, codes = colour(code%10, code >= 90, codes)
		case code/10 == 4 || code/10 == 10:
			s.Background, codes = colour(code%10, code >= 100, codes)
		}
	}
}

// colour reads one of the eight colours, or (8) a longer form that uses up further codes.
func colour(digit int, bright bool, codes []int) (string, []int) {
	switch {
	case digit < 8 && bright:
		return strconv.Itoa(digit + 8), codes
	case digit < 8:
		return strconv.Itoa(digit), codes
	case digit == 8 && len(codes) >= 2 && codes[0] == 5:
		return indexedColour(codes[1] & 0xff), codes[2:]
	case digit == 8 && len(codes) >= 4 && codes[0] == 2:
		return rgb(codes[1], codes[2], codes[3]), codes[4:]
	}
	return "", codes
}

// indexedColour is xterm's palette: 16 named colours, a 6×6×6 cube, 24 greys.
func indexedColour(index int) string {
	levels := [6]int{0, 95, 135, 175, 215, 255}
	switch cube, grey := index-16, 8+10*(index-232); {
	case index < 16:
		return strconv.Itoa(index)
	case index < 232:
		return rgb(levels[cube/36], levels[cube/6%6], levels[cube%6])
	default:
		return rgb(grey, grey, grey)
	}
}

func rgb(red, green, blue int) string {
	return fmt.Sprintf("#%02x%02x%02x", red&0xff, green&0xff, blue&0xff)
}
