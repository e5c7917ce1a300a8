package question

import (
	"cmp"
	"html"
	"regexp"
	"strings"
	"sync"
)

const attributeSyntax = `\s+([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))`

type groupSyntax struct{ start, head, option, end, attribute, entity, nested *regexp.Regexp }

var syntax = sync.OnceValue(func() groupSyntax {
	attributes := `((?:` + attributeSyntax + `)*)\s*>`
	return groupSyntax{
		start:     regexp.MustCompile(`<(?i:options)[\s>]`),
		head:      regexp.MustCompile(`(?i)^<options` + attributes),
		option:    regexp.MustCompile(`(?is)^\s*<option` + attributes + `(?P<label>.*?)</option\s*>`),
		end:       regexp.MustCompile(`(?i)^\s*</options\s*>`),
		attribute: regexp.MustCompile(attributeSyntax),
		// Only with its semicolon: "a&copy=1" is a label, not a copyright sign.
		entity: regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);`),
		nested: regexp.MustCompile(`(?i)</?options?[\s>]`),
	}
})

// SplitGroups takes the <options> blocks out of a summary. Blocks inside code, and
// blocks that cannot be read, stay in the text.
func SplitGroups(summary string) (shown string, groups []Group) {
	if !strings.Contains(summary, "</") {
		return summary, nil
	}
	var starts []int
	isCode := inCode(codeSpans(summary))
	for _, match := range syntax().start.FindAllStringIndex(summary, -1) {
		if !isCode(match[0]) {
			starts = append(starts, match[0])
		}
	}
	var pieces []string
	kept := 0
	for i, start := range starts {
		limit := len(summary) // stopping at the next block keeps the whole scan linear
		if i+1 < len(starts) {
			limit = starts[i+1]
		}
		if group, length := readGroup(summary[start:limit]); length > 0 {
			pieces, groups = append(pieces, summary[kept:start]), append(groups, group)
			kept = start + length
		}
	}
	if groups == nil {
		return summary, nil
	}
	return joinPieces(append(pieces, summary[kept:])), groups
}

// readGroup returns a length of 0 unless text starts with a whole block.
func readGroup(text string) (group Group, length int) {
	s := syntax()
	head := s.head.FindStringSubmatch(text)
	if head == nil {
		return Group{}, 0
	}
	group.Title, length = readAttributes(head[1])["title"], len(head[0])
	for {
		match := s.option.FindStringSubmatch(text[length:])
		if match == nil {
			break
		}
		label := match[s.option.SubexpIndex("label")]
		if tag := s.nested.FindStringIndex(label); tag != nil && !inCode(codeSpans(label))(tag[0]) {
			return Group{}, 0 // a closing tag is missing, and two options would merge
		}
		length += len(match[0])
		attributes := readAttributes(match[1])
		if label = unescapeEntities(label); label != "" {
			key := cmp.Or(attributes["key"], defaultKey(len(group.Options)))
			group.Options = append(group.Options, Option{Key: key, Label: label, Description: attributes["description"]})
		}
	}
	end := s.end.FindString(text[length:])
	if end == "" || len(group.Options) == 0 {
		return Group{}, 0
	}
	return group, length + len(end)
}

func readAttributes(text string) map[string]string {
	attributes := map[string]string{}
	for _, match := range syntax().attribute.FindAllStringSubmatch(text, -1) {
		attributes[strings.ToLower(match[1])] = unescapeEntities(match[2] + match[3] + match[4])
	}
	return attributes
}

func unescapeEntities(text string) string {
	return strings.TrimSpace(syntax().entity.ReplaceAllStringFunc(text, html.UnescapeString))
}

// defaultKey counts A to Z, then AA, as spreadsheets do.
func defaultKey(index int) string {
	const letters = 26
	last := string(rune('A' + index%letters))
	if index < letters {
		return last
	}
	return defaultKey(index/letters-1) + last
}

// joinPieces closes the gaps: with a space inside a line, else with a blank line.
func joinPieces(pieces []string) string {
	var joined strings.Builder
	gap := ""
	for _, piece := range pieces {
		body := strings.TrimSpace(piece)
		before, after, _ := strings.Cut(piece, body)
		if body == "" {
			gap += piece
			continue
		}
		switch {
		case joined.Len() == 0:
		case strings.Contains(gap+before, "\n"):
			joined.WriteString("\n\n")
		default:
			joined.WriteByte(' ')
		}
		joined.WriteString(body)
		gap = after
	}
	return joined.String()
}
