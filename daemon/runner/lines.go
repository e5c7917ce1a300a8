package runner

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Span is text in one style.
type Span struct {
	Text string `json:"text"`
	Style
}

// Line is one line of output, ready to draw.
type Line struct {
	Spans []Span `json:"spans"`
	// Level is "error" or "warning" for a line that reads like one.
	Level string `json:"level,omitempty"`
}

func (l Line) plain() string {
	var text strings.Builder
	for _, span := range l.Spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// screen draws output as lines. Progress displays that redraw themselves leave their last state.
type screen struct {
	style Style
	lines []Line
	// erased counts the lines before the first one that were drawn over.
	erased int

	current   []Span
	overwrite bool
	up        int
}

// draw takes whole lines, and returns the unfinished one that may follow them.
func (s *screen) draw(output []byte) (unfinished Line) {
	for raw := range bytes.Lines(output) {
		raw, whole := bytes.CutSuffix(raw, []byte("\n"))
		s.current, s.overwrite, s.up = []Span{}, false, 0
		if !whole {
			draft := *s // it will be drawn again, from this style
			scan(raw, &draft)
			return Line{Spans: draft.current}
		}
		scan(raw, s)
		s.erased += max(0, s.up-len(s.lines))
		s.lines = append(s.lines[:max(0, len(s.lines)-s.up)], Line{Spans: s.current})
	}
	return Line{Spans: []Span{}}
}

func (s *screen) text(run []byte) {
	if s.overwrite {
		s.current, s.overwrite = s.current[:0], false
	}
	s.current = append(s.current, Span{strings.ToValidUTF8(string(run), "\ufffd"), s.style})
}

func (s *screen) rewind() { s.overwrite = true }

func (s *screen) backspace() {
	if last := len(s.current) - 1; last >= 0 {
		text := s.current[last].Text
		_, size := utf8.DecodeLastRuneInString(text)
		if s.current[last].Text = text[:len(text)-size]; size == len(text) {
			s.current = s.current[:last]
		}
	}
}

func (s *screen) control(final byte, parameters []byte) {
	switch {
	case final == 'm':
		s.style.apply(string(parameters))
	case final == 'A' || final == 'F':
		s.up = min(s.up+max(1, number(parameters)), terminalRows)
	case final == 'B' || final == 'E':
		s.up = max(s.up-max(1, number(parameters)), 0)
	case final == 'u': // back to the saved place, which is where the output had got to
		s.up = 0
	case final == 'K' && (s.overwrite || number(parameters) == 2):
		s.current = s.current[:0]
	}
}

// plainLine is the terminal for the log file, which keeps up with any flood.
type plainLine struct {
	buffer    []byte
	start     int
	overwrite bool
}

func (p *plainLine) text(run []byte) {
	if p.overwrite {
		p.buffer, p.overwrite = p.buffer[:p.start], false
	}
	p.buffer = append(p.buffer, run...)
}
func (p *plainLine) backspace() {
	_, size := utf8.DecodeLastRune(p.buffer[p.start:])
	p.buffer = p.buffer[:len(p.buffer)-size]
}

func (p *plainLine) rewind()              { p.overwrite = true }
func (p *plainLine) control(byte, []byte) {}

// convert returns output without escape sequences, valid until the next call.
func (p *plainLine) convert(output []byte) []byte {
	if !bytes.ContainsFunc(output, func(r rune) bool { return r < 0x80 && isControl(byte(r)) }) {
		return output
	}
	p.buffer = p.buffer[:0]
	for raw := range bytes.Lines(output) {
		raw, whole := bytes.CutSuffix(raw, []byte("\n"))
		p.start, p.overwrite = len(p.buffer), false
		scan(raw, p)
		if whole {
			p.buffer = append(p.buffer, '\n')
		}
	}
	return p.buffer
}

var levelPatterns = sync.OnceValue(func() (patterns struct{ harmless, failure, warning *regexp.Regexp }) {
	patterns.harmless = regexp.MustCompile(`(?i)\b(0|no|without) (errors?|failed|failures?|warnings?)\b|\b(errors?|failed|failures?|warnings?)[:=] ?0\b`)
	patterns.failure = regexp.MustCompile(`(?i:(^|[\s\[(])(errors?|err!|fail(ed|ures?)?|fatal|panic|traceback|exception)($|[\s\[\]:,)]))|[a-z](Error|Exception):|错误|錯誤|失败|失敗`)
	patterns.warning = regexp.MustCompile(`(?i:(^|[\s\[(])(warn(ings?)?|deprecated)($|[\s\[\]:,)]))|[a-z]Warning:|警告`)
	return patterns
})

// level picks out errors and warnings, but not "0 errors" or a file called errors.go.
func level(text string) string {
	const enough = 300
	text = text[:min(len(text), enough)]
	lower := strings.ToLower(text)
	for _, hint := range []string{"err", "fa", "panic", "trace", "exception", "warn", "deprecated", "错", "錯", "失", "警"} {
		if !strings.Contains(lower, hint) {
			continue // the patterns are slow, and most lines need none
		}
		patterns := levelPatterns()
		switch text = patterns.harmless.ReplaceAllString(text, ""); {
		case patterns.failure.MatchString(text):
			return "error"
		case patterns.warning.MatchString(text):
			return "warning"
		}
		break
	}
	return ""
}
