package question

import "strings"

// span is a half-open range of bytes.
type span struct{ start, end int }

// codeSpans finds Markdown's fenced blocks and inline code, in order and in linear time.
func codeSpans(text string) []span {
	var spans []span
	var fence string // the open fence, if any
	blockStart, offset := 0, 0
	for line := range strings.Lines(text) {
		next := offset + len(line)
		marker, rest := fenceOf(line)
		switch {
		case fence != "":
			if strings.HasPrefix(marker, fence) && strings.TrimSpace(rest) == "" {
				spans, fence, blockStart = append(spans, span{blockStart, next}), "", next
			}
		case marker != "" && (marker[0] == '~' || !strings.Contains(rest, "`")):
			spans, fence, blockStart = appendInline(spans, text, span{blockStart, offset}), marker, offset
		case strings.TrimSpace(line) == "":
			spans, blockStart = appendInline(spans, text, span{blockStart, offset}), next
		}
		offset = next
	}
	if fence != "" {
		return append(spans, span{blockStart, len(text)})
	}
	return appendInline(spans, text, span{blockStart, len(text)})
}

// fenceOf splits off three or more backticks or tildes that start a line, a quote or a list item.
func fenceOf(line string) (marker, rest string) {
	line = strings.TrimLeft(line, " \t>-*+.)0123456789")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	rest = strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(rest)], rest
}

// appendInline pairs each run of backticks in a paragraph with the next run of its length.
func appendInline(spans []span, text string, paragraph span) []span {
	var runs []span
	for i := paragraph.start; i < paragraph.end; i++ {
		switch {
		case text[i] != '`':
		case len(runs) > 0 && runs[len(runs)-1].end == i:
			runs[len(runs)-1].end++
		default:
			runs = append(runs, span{i, i + 1})
		}
	}
	closer, nextOfLength := make([]int, len(runs)), map[int]int{}
	for i := len(runs) - 1; i >= 0; i-- {
		length := runs[i].end - runs[i].start
		closer[i], nextOfLength[length] = nextOfLength[length], i
	}
	for i := 0; i < len(runs); i++ {
		if closer[i] > i {
			spans = append(spans, span{runs[i].start, runs[closer[i]].end})
			i = closer[i]
		}
	}
	return spans
}

// inCode returns a test for offsets, which must be asked in rising order.
func inCode(spans []span) func(offset int) bool {
	return func(offset int) bool {
		for len(spans) > 0 && spans[0].end <= offset {
			spans = spans[1:]
		}
		return len(spans) > 0 && spans[0].start <= offset
	}
}
