package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v4"

	"traybridge/internal/i18n"
)

// File edits config.yaml: it checks first, keeps comments, and leaves a broken file alone.
type File struct {
	Path  string
	saved func()
}

// Set stores a value, given as text; a list is JSON, YAML or words with commas.
// An empty project means the global settings.
func (f File) Set(key, value, project string) error {
	return f.Apply(map[string]*string{key: &value}, project)
}

// Apply sets several keys, and unsets the nil ones, all or none.
func (f File) Apply(values map[string]*string, project string) error {
	if project != "" && !filepath.IsAbs(project) {
		return i18n.NewError("config.no_folder", "path", quoted(project))
	}
	var changes []change
	for _, key := range slices.Sorted(maps.Keys(values)) {
		checked, err := newChange(key, values[key], project)
		if err != nil {
			return err
		}
		changes = append(changes, checked)
	}
	return f.rewrite(func() (string, error) {
		_, text, err := read(f.Path)
		for i := 0; err == nil && i < len(changes); i++ {
			text, err = changes[i].applyTo(text)
		}
		return text, err
	})
}

// Replace puts other text in the file's place, even if the file is broken.
func (f File) Replace(text string) error {
	return f.rewrite(func() (string, error) { return text, nil })
}

// rewrite replaces the file with new text, if that is good, in turn with other processes.
func (f File) rewrite(compose func() (string, error)) error {
	lock := flock.New(hiddenBeside(f.Path, ".lock"))
	err := os.MkdirAll(filepath.Dir(f.Path), 0o700)
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return i18n.NewError("config.unwritable", "path", f.Path, "cause", err)
	}
	defer lock.Close()

	text, err := compose()
	if err != nil {
		return err
	}
	if _, problem := parse(text, f.Path); problem != nil {
		return problem.cause
	}
	if err := WriteText(f.Path, text); err != nil {
		return err
	}
	keepAsLastGood(f.Path, text)
	if f.saved != nil {
		f.saved()
	}
	return nil
}

// change sets one key, or removes it when value is nil.
type change struct {
	key     string
	project string
	value   *yaml.Node
}

func newChange(key string, text *string, project string) (change, error) {
	field, err := Lookup(key)
	if err != nil {
		return change{}, err
	}
	checked := change{key: field.Key, project: project}
	if err := field.checkScope(project != ""); err != nil || text == nil {
		return checked, err
	}
	value, err := field.parse(*text, "")
	if err != nil {
		return checked, err
	}
	if field.Kind == Path {
		value = *text // ~ stays ~
	}
	checked.value = valueNode(written(value))
	return checked, nil
}

func valueNode(value any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	switch value := value.(type) {
	case string:
		return textNode(value)
	case []string:
		node.Style = yaml.FlowStyle
		for _, item := range value {
			node.Content = append(node.Content, textNode(item))
		}
	case []QuickReply:
		for _, reply := range value {
			item := &yaml.Node{Kind: yaml.MappingNode}
			for _, part := range [][2]string{{"id", reply.ID}, {"label", reply.Label}, {"text", reply.Text}} {
				if part[1] != "" {
					item.Content = append(item.Content, textNode(part[0]), textNode(part[1]))
				}
			}
			node.Content = append(node.Content, item)
		}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: Format(value)}
	}
	return node
}
