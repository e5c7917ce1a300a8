package configfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonText is JSON that may have comments and trailing commas.
type jsonText struct {
	text string
	// root is nil in a file that holds no value yet.
	root *hujson.Value
}

func parseJSON(text string) (syntax, error) {
	if trivia().FindString(text) == text && !strings.Contains(text, "#") {
		return jsonText{text: text}, nil
	}
	root, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line ended
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, fmt.Errorf("line %d: expected an object", lineNumber(text, root.StartOffset))
	}
	return jsonText{text, &root}, nil
}

// member returns the last member of that name, which is the one that clients keep.
func member(parent *hujson.Value, name string) (*hujson.ObjectMember, int) {
	if object, isObject := parent.Value.(*hujson.Object); isObject {
		for i := range slices.Backward(object.Members) {
			if object.Members[i].Name.Value.(hujson.Literal).String() == name {
				return &object.Members[i], i
			}
		}
	}
	return nil, -1
}

// walk returns the value at path and where its key begins.
func (j jsonText) walk(path Path) (value *hujson.Value, start int) {
	if j.root == nil {
		return nil, 0
	}
	value, start = j.root, j.root.StartOffset
	for _, name := range path {
		m, _ := member(value, name)
		if m == nil {
			return nil, 0
		}
		value, start = &m.Value, m.Name.StartOffset
	}
	return value, start
}

func (j jsonText) value(path Path) (any, bool) {
	found, _ := j.walk(path)
	if found == nil {
		return nil, false
	}
	var value any
	standard, _ := hujson.Standardize([]byte(j.text[found.StartOffset:found.EndOffset])) // it has parsed once
	_ = json.Unmarshal(standard, &value)
	return value, true
}

func (j jsonText) find(path Path) (node, bool) {
	value, start := j.walk(path)
	if value == nil {
		return node{}, false
	}
	n := node{start: start, valueStart: value.StartOffset, end: value.EndOffset}
	switch content := value.Value.(type) {
	case *hujson.Object:
		for _, m := range content.Members {
			n.items = append(n.items, node{start: m.Name.StartOffset, end: m.Value.EndOffset})
		}
	case *hujson.Array:
		for _, element := range content.Elements {
			n.items = append(n.items, node{start: element.StartOffset, end: element.EndOffset})
		}
	}
	return n, true
}

func (j jsonText) insert(path Path, value Literal) string {
	eol := newline(j.text)
	if j.root == nil {
		text := j.text
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += eol
		}
		return text + "{" + eol + "  " + j.nest(path, value, "  ") + eol + "}" + eol
	}
	depth := len(path) - 1
	parent, found := j.find(path[:depth])
	for !found {
		depth--
		parent, found = j.find(path[:depth])
	}
	if len(parent.items) > 0 {
		last := parent.items[len(parent.items)-1]
		if !beginsLine(j.text, last.start) {
			return parent.withItem(j.text, nestInline(path[depth:], value))
		}
		return parent.withItem(j.text, j.nest(path[depth:], value, indentAt(j.text, last.start)))
	}
	if depth > 0 && !beginsLine(j.text, parent.start) {
		return parent.withItem(j.text, nestInline(path[depth:], value))
	}
	indent := indentAt(j.text, parent.start)
	lines := eol + indent + j.indentStep() + j.nest(path[depth:], value, indent+j.indentStep())
	tail, closesOnLaterLine := parent.tail(j.text)
	if !closesOnLaterLine {
		return j.text[:tail] + lines + eol + indent + j.text[parent.end-1:]
	}
	return j.text[:tail] + lines + j.text[tail:]
}

// nest writes a member, with an object for each further key, a member to a line.
func (j jsonText) nest(path Path, value Literal, indent string) string {
	if len(path) == 1 {
		return nestInline(path, value)
	}
	eol, inner := newline(j.text), indent+j.indentStep()
	return string(Encode(path[0])) + ": {" + eol + inner + j.nest(path[1:], value, inner) + eol + indent + "}"
}

func nestInline(path Path, value Literal) string {
	if len(path) > 1 {
		value = Literal("{" + nestInline(path[1:], value) + "}")
	}
	return string(Encode(path[0]) + ": " + value)
}

// indentStep is how far the file indents its first member.
func (j jsonText) indentStep() string {
	step := ""
	if root, _ := j.find(nil); len(root.items) > 0 {
		step = indentAt(j.text, root.items[0].start)
	}
	return cmp.Or(step, "  ")
}

func (j jsonText) remove(path Path) string {
	parentPath := path[:len(path)-1]
	if parent, _ := j.walk(parentPath); parent != nil {
		if _, index := member(parent, path[len(path)-1]); index >= 0 {
			n, _ := j.find(parentPath)
			return n.withoutItem(j.text, index)
		}
	}
	return j.text
}
