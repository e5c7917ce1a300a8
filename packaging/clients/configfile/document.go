// Package configfile edits other programs' JSON and TOML settings. It splices the
// text, so every byte outside an edit stays as its owner wrote it.
package configfile

import (
	"encoding/json"
	"slices"
	"strings"

	"traybridge/internal/i18n"
)

// Path names a value by its keys.
type Path []string

// To returns the path of a value further down.
func (p Path) To(keys ...string) Path { return slices.Concat(p, keys) }

func (p Path) String() string { return strings.Join(p, ".") }

func (p Path) under(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Literal is a value as it stands in a file.
type Literal string

// syntax is one parsed text. Its edits return the new text.
type syntax interface {
	// value decodes as encoding/json does into an any.
	value(Path) (any, bool)
	// find locates a value that is written in one piece.
	find(Path) (node, bool)
	insert(Path, Literal) string
	// remove takes out one piece of a value; TOML can spread a table over several.
	remove(Path) string
}

// Document is a configuration that parses. An edit that fails leaves it unchanged.
type Document struct {
	name   string
	text   string
	syntax syntax
}

// Parse reads text as TOML if name ends in .toml, else as JSON with comments.
func Parse(name, text string) (*Document, error) {
	d := &Document{name: name}
	return d, d.become(text)
}

func (d *Document) become(text string) error {
	parse := parseJSON
	if strings.HasSuffix(d.name, ".toml") {
		parse = parseTOML
	}
	parsed, err := parse(text)
	if err != nil {
		return i18n.NewError("install.error.syntax", "path", d.name, "cause", err)
	}
	d.text, d.syntax = text, parsed
	return nil
}

// Text is the document with its edits.
func (d *Document) Text() string { return d.text }

// Get returns the value at path, or nil.
func (d *Document) Get(path Path) any {
	value, _ := d.syntax.value(path)
	return value
}

// Has reports whether path is set, if only to null.
func (d *Document) Has(path Path) bool {
	if _, found := d.syntax.find(path); found {
		return true // without decoding what may be megabytes
	}
	_, found := d.syntax.value(path)
	return found
}

// Strings returns the strings in the list at path.
func (d *Document) Strings(path Path) []string {
	var texts []string
	list, _ := d.Get(path).([]any)
	for _, item := range list {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// Literal returns the value at path as written, or "".
func (d *Document) Literal(path Path) Literal {
	n, _ := d.syntax.find(path)
	return Literal(d.text[n.valueStart:n.end])
}

// Holds reports whether the value at path means the same as literal.
func (d *Document) Holds(path Path, literal Literal) bool {
	value, found := d.syntax.value(path)
	return found && Encode(value) == literal
}

// Set replaces the value at path, or adds it and the tables that lead to it.
func (d *Document) Set(path Path, value Literal) error {
	if n, found := d.syntax.find(path); found {
		return d.become(d.text[:n.valueStart] + string(value) + d.text[n.end:])
	}
	for depth := range path {
		if n, found := d.syntax.find(path[:depth]); found && d.text[n.valueStart] != '{' {
			return d.misshapen("install.error.not_table", path[:depth], n)
		}
	}
	return d.become(d.syntax.insert(path, value))
}

// Delete removes the value at path, if there is one.
func (d *Document) Delete(path Path) error {
	for {
		text := d.syntax.remove(path)
		if text == d.text {
			return nil
		}
		if err := d.become(text); err != nil {
			return err
		}
	}
}

// Append adds a string to the list at path, making the list if need be.
func (d *Document) Append(path Path, item string) error {
	list, found := d.syntax.find(path)
	switch {
	case !found:
		return d.Set(path, Encode([]string{item}))
	case d.text[list.valueStart] != '[':
		return d.misshapen("install.error.not_list", path, list)
	}
	return d.become(list.withItem(d.text, string(Encode(item))))
}

// Drop removes the last copy of a string from the list at path.
func (d *Document) Drop(path Path, item string) error {
	list, _ := d.syntax.find(path)
	values, _ := d.Get(path).([]any)
	for i, value := range slices.Backward(values) {
		if value == item && i < len(list.items) {
			return d.become(list.withoutItem(d.text, i))
		}
	}
	return nil
}

func (d *Document) misshapen(key string, path Path, n node) error {
	return i18n.NewError(key, "path", d.name, "line", lineNumber(d.text, n.start), "key", path)
}

// Encode writes a string, number, boolean or list of strings in the form that JSON
// and TOML share.
func Encode(value any) Literal {
	switch list := value.(type) {
	case []string:
		return encodeList(list)
	case []any:
		return encodeList(list)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only TOML's nan and inf fail, and then equal nothing
	// TOML forbids the one control character that JSON leaves bare.
	return Literal(strings.ReplaceAll(strings.TrimSpace(text.String()), "\x7f", `\u007f`))
}

func encodeList[T any](list []T) Literal {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = string(Encode(item))
	}
	return Literal("[" + strings.Join(items, ", ") + "]")
}
