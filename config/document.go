package config

import (
	"errors"
	"io"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const projectsKey, pathKey, buttonsKey = "projects", "path", "visible_buttons"

// parseDocument returns the YAML document of a file, whose one child is a mapping.
// Nodes keep each value's line and spelling: a key of 007 must not turn into 7.
func parseDocument(text string) (*yaml.Node, *mistake) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		line := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
			return !utf8.ValidString(line) || strings.ContainsRune(line, 0)
		})
		return nil, mistakeAt(line+1, "config.not_utf8")
	}
	documents, err := decodeAll(text)
	switch {
	case err != nil:
		return nil, mistakeAt(syntaxLine(text, err), "config.syntax", "cause", syntaxCause(err))
	case len(documents) == 0:
		return &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}, nil
	case len(documents) > 1:
		return nil, mistakeAt(documents[1].Line, "config.second_document")
	case documents[0].Content[0].Kind != yaml.MappingNode:
		return nil, mistakeAt(documents[0].Content[0].Line, "config.want_keys")
	}
	return documents[0], nil
}

func decodeAll(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			documents = append(documents, document)
		}
	}
}

func syntaxCause(err error) string {
	if problem, is := errors.AsType[*yaml.LoadError](err); is {
		return problem.Message
	}
	return err.Error()
}

// syntaxLine finds the line after the last one up to which the file parses. The
// parser's own number is often that of the enclosing block, or missing.
func syntaxLine(text string, problem error) int {
	lines := strings.SplitAfter(text, "\n")
	upTo := func(line int) error {
		_, err := decodeAll(strings.Join(lines[:line], ""))
		return err
	}
	line := sort.Search(len(lines), func(line int) bool {
		err := upTo(line)
		return err != nil && syntaxCause(err) == syntaxCause(problem)
	})
	const longestValue = 50
	for back := 0; back < longestValue && line > 1 && upTo(line-1) != nil; back++ {
		line--
	}
	return line
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// pairs yields a mapping's names and values, and nothing for any other node.
func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(name, value *yaml.Node) bool) {
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], resolve(mapping.Content[i+1])) {
				return
			}
		}
	}
}

// entry is one key of the file, under its full dotted name.
type entry struct {
	key   string
	line  int
	value *yaml.Node
}

func parseEntries(text string) ([]entry, *mistake) {
	document, problem := parseDocument(text)
	if problem != nil {
		return nil, problem
	}
	return flatten(document.Content[0], "", nil)
}

// flatten lists the keys of a mapping, descending into the sections of the schema.
func flatten(mapping *yaml.Node, prefix string, entries []entry) ([]entry, *mistake) {
	for name, value := range pairs(mapping) {
		key := prefix + normalKey(name.Value)
		var problem *mistake
		switch {
		case !isSection(key):
			if first := findEntry(entries, key); first != nil {
				return nil, mistakeAt(name.Line, "config.key_twice", "key", quoted(key), "first", first.line)
			}
			entries = append(entries, entry{key, name.Line, value})
		case value.Kind == yaml.MappingNode:
			entries, problem = flatten(value, key+".", entries)
		case !isNull(value):
			problem = &mistake{name.Line, unknownKey(key)}
		}
		if problem != nil {
			return nil, problem
		}
	}
	return entries, nil
}

func findEntry(entries []entry, key string) *entry {
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.key == key }); at >= 0 {
		return &entries[at]
	}
	return nil
}
