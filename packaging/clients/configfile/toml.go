package configfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlText knows the three ways to write a table: under a header, inline, and by dotted keys.
type tomlText struct {
	text   string
	values map[string]any
	// sections are the part before the first header, then each header with its
	// lines. Every key in them is a whole path.
	sections []node
}

func parseTOML(text string) (syntax, error) {
	t := tomlText{text: text, sections: []node{{}}}
	if err := toml.Unmarshal([]byte(text), &t.values); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if located, has := errors.AsType[*toml.DecodeError](err); has {
			line, column := located.Position()
			return nil, fmt.Errorf("line %d, column %d: %s", line, column, cause)
		}
		return nil, errors.New(cause)
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			section := &t.sections[len(t.sections)-1]
			line := t.keyValue(section.key, expression)
			section.items, section.end = append(section.items, line), line.end
			continue
		}
		key, keyEnd := keyOf(expression)
		t.sections = append(t.sections, node{key: key, start: lineStart(text, keyEnd), end: keyEnd})
	}
	return t, parser.Error()
}

func keyOf(n *unstable.Node) (key Path, end int) {
	for parts := n.Key(); parts.Next(); {
		part := parts.Node()
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, end
}

func spanOf(n *unstable.Node) node {
	return node{start: int(n.Raw.Offset), end: int(n.Raw.Offset + n.Raw.Length)}
}

func (t tomlText) keyValue(table Path, expression *unstable.Node) node {
	key, keyEnd := keyOf(expression)
	n := spanOf(expression)
	n.key = table.To(key...)
	n.valueStart = n.end - len(strings.TrimLeft(t.text[keyEnd:n.end], " \t="))
	for children := expression.Value().Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			n.items = append(n.items, t.keyValue(n.key, child))
		} else {
			n.items = append(n.items, spanOf(child))
		}
	}
	return n
}

func (t tomlText) value(path Path) (any, bool) {
	var value any = t.values
	for _, key := range path {
		table, _ := value.(map[string]any)
		next, found := table[key]
		if !found {
			return nil, false
		}
		value = next
	}
	var plain any
	data, _ := json.Marshal(value)
	_ = json.Unmarshal(data, &plain)
	return plain, true
}

// deepest returns the innermost key and value that path leads through or ends at.
func (t tomlText) deepest(path Path) (n node, found bool) {
	leads := func(item node) bool { return len(item.key) > 0 && path.under(item.key) }
	for _, section := range t.sections {
		for items := section.items; slices.ContainsFunc(items, leads); items = n.items {
			n, found = items[slices.IndexFunc(items, leads)], true
		}
	}
	return n, found
}

func (t tomlText) find(path Path) (node, bool) {
	if n, found := t.deepest(path); found && len(n.key) == len(path) {
		return n, true
	}
	for _, section := range t.sections[1:] {
		header := section.start + len(indentAt(t.text, section.start))
		if slices.Equal(section.key, path) && strings.HasPrefix(t.text[header:], "[[") {
			return node{start: header, valueStart: header, end: lineEnd(t.text, header)}, true // a list of tables
		}
	}
	return node{}, false
}

func (t tomlText) insert(path Path, value Literal) string {
	assignment := func(table Path) string { return dotted(path[len(table):]) + " = " + string(value) }
	if inline, found := t.deepest(path); found {
		return inline.withItem(t.text, assignment(inline.key))
	}
	eol, parent := newline(t.text), path[:len(path)-1]
	for _, section := range t.sections {
		holdsParent := slices.Equal(section.key, parent) || parent.under(section.key) &&
			slices.ContainsFunc(section.items, func(line node) bool { return line.key.under(parent) })
		if holdsParent {
			at, indent := lineEnd(t.text, section.end), ""
			if len(section.items) > 0 {
				indent = indentAt(t.text, section.items[0].start)
			}
			return t.text[:at] + eol + indent + assignment(section.key) + t.text[at:]
		}
	}
	if strings.HasSuffix(t.text, "\n") { // among mixed line endings, removal brings back this one
		eol = t.text[len(trimLineBreak(t.text)):]
	}
	table := "[" + dotted(parent) + "]" + eol + assignment(parent)
	switch {
	case t.text == "":
		return table + eol
	case strings.HasSuffix(t.text, "\n"):
		return t.text + eol + table + eol
	default:
		return t.text + eol + eol + table
	}
}

func dotted(path Path) string {
	keys := slices.Clone(path)
	for i, key := range keys {
		if key == "" || strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
			keys[i] = string(Encode(key))
		}
	}
	return strings.Join(keys, ".")
}

func (t tomlText) remove(path Path) string {
	doomed := func(n node) bool { return n.key.under(path) }
	for _, section := range t.sections {
		if doomed(section) {
			// The blank line above a header goes with it.
			above := trimLineBreak(t.text[:section.start])
			if strings.HasSuffix(above, "\n") {
				return t.withoutLines(len(above), section.end)
			}
			return t.withoutLines(section.start, section.end)
		}
		if i := slices.IndexFunc(section.items, doomed); i >= 0 {
			return t.withoutLines(section.items[i].start, section.items[i].end)
		}
	}
	if inline, found := t.deepest(path[:len(path)-1]); found {
		if i := slices.IndexFunc(inline.items, doomed); i >= 0 {
			return inline.withoutItem(t.text, i)
		}
	}
	return t.text
}

// withoutLines removes whole lines, and keeps the file's last line ended or not.
func (t tomlText) withoutLines(from, to int) string {
	before, after := t.text[:lineStart(t.text, from)], t.text[lineEnd(t.text, to):]
	if before == "" {
		return strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	}
	return trimLineBreak(before) + after
}
