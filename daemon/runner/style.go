package runner

import (
	"fmt"
	"strconv"
	"strings"
)

// Style is how a terminal would draw some text.
type Style struct {
	// A colour is "0" to "15", for the theme to choose, or "#rrggbb".
	Colour     string `json:"colour,omitempty"`
	Background string `json:"background,omitempty"`
	Bold       bool   `json:"bold,omitempty"`
	Dim        bool   `json:"dim,omitempty"`
	Italic     bool   `json:"italic,omitempty"`
	Underline  bool   `json:"underline,omitempty"`
	Inverse    bool   `json:"inverse,omitempty"`
}

// apply follows a "select graphic rendition" sequence.
func (s *Style) apply(parameters string) {
	codes := styleCodes(parameters)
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
		case code == 7 || code == 27:
			s.Inverse = code == 7
		case code == 58: // the underline's colour, whose codes must not pass for styles
			_, codes = colour(8, false, codes)
		case code/10 == 3 || code/10 == 9:
			s.Colour, codes = colour(code%10, code >= 90, codes)
		case code/10 == 4 || code/10 == 10:
			s.Background, codes = colour(code%10, code >= 100, codes)
		}
	}
}

func styleCodes(parameters string) (codes []int) {
	if strings.ContainsAny(parameters, "<=>?") {
		return nil // a keyboard mode, which also ends in m
	}
	for parameter := range strings.SplitSeq(parameters, ";") {
		if parameter == "4:0" {
			parameter = "24"
		} else if strings.HasPrefix(parameter, "4:") {
			parameter = "4" // curly, dotted or the like
		}
		for code := range strings.SplitSeq(strings.ReplaceAll(parameter, "::", ":"), ":") {
			codes = append(codes, number([]byte(code)))
		}
	}
	return codes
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
