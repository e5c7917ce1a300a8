package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"traybridge/internal/i18n"
)

// applyTo edits the text of a good file. The YAML encoder keeps comments but not
// layout, so it gets only the lines of the one top-level key that changes.
func (c change) applyTo(text string) (string, error) {
	crlf := strings.Contains(text, "\r\n")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	document, problem := parseDocument(text)
	if problem != nil {
		return "", problem.cause
	}
	lines := strings.SplitAfter(text, "\n")
	from, to := c.lineRange(document.Content[0], lines)
	part, problem := parseDocument(strings.Join(lines[from:to], ""))
	if problem != nil || !standsInLines(document.Content[0], text) {
		from, to, part = 0, len(lines), document
	}
	edited, err := c.render(part)
	if err != nil {
		return "", i18n.NewError("config.syntax", "cause", syntaxCause(err))
	}
	text = strings.Join(lines[:from], "") + edited + strings.Join(lines[to:], "")
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, nil
}

// standsInLines reports whether each top-level key starts a line, as \n divides them.
func standsInLines(root *yaml.Node, text string) bool {
	return root.Style&yaml.FlowStyle == 0 && root.Column <= 1 && !strings.ContainsAny(text, "\r\u0085\u2028\u2029")
}

// lineRange finds the top-level key's lines, or the place for a new one at the end.
func (c change) lineRange(root *yaml.Node, lines []string) (from, to int) {
	key := c.key
	if c.project != "" {
		key = projectsKey
	}
	end := len(lines)
	if marker := slices.IndexFunc(lines, func(line string) bool { return line == "...\n" }); marker >= 0 {
		end = marker
	}
	at := holder(root, key)
	if at < 0 {
		return end, end
	}
	from, to = min(root.Content[at].Line-1, end), end
	if at+2 < len(root.Content) {
		to = min(root.Content[at+2].Line-1, end)
	}
	for to > from && (strings.TrimSpace(lines[to-1]) == "" || lines[to-1][0] == '#') {
		to--
	}
	return from, to
}

// holder returns the index of the name that has the key's value, or else of the
// section that would get it, or -1. A section may be written more than once.
func holder(mapping *yaml.Node, key string) int {
	found := -1
	for at := 0; mapping.Kind == yaml.MappingNode && at < len(mapping.Content); at += 2 {
		name := normalKey(mapping.Content[at].Value)
		if name == key {
			return at
		}
		if strings.HasPrefix(key, name+".") {
			if entries, _ := flatten(resolve(mapping.Content[at+1]), name+".", nil); findEntry(entries, key) != nil {
				return at
			}
			found = at
		}
	}
	return found
}

func (c change) render(document *yaml.Node) (string, error) {
	root := document.Content[0]
	var orphans string
	if c.project == "" {
		orphans = put(root, c.key, c.value)
	} else {
		orphans = c.putInProject(root)
	}
	var text strings.Builder
	text.WriteString(orphans)
	if len(root.Content) == 0 {
		return text.String(), nil
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(document), encoder.Close())
	return text.String(), err
}

// put sets or removes a dotted key, and returns the comments that lost their place.
func put(mapping *yaml.Node, key string, value *yaml.Node) (orphans string) {
	at := holder(mapping, key)
	if at < 0 {
		if value == nil {
			return ""
		}
		first, _, _ := strings.Cut(key, ".")
		at = len(mapping.Content)
		mapping.Content = append(mapping.Content, textNode(first), &yaml.Node{Kind: yaml.MappingNode})
	}
	name, old := mapping.Content[at], mapping.Content[at+1]
	if rest, deeper := strings.CutPrefix(key, normalKey(name.Value)+"."); deeper {
		inner := editable(mapping, at+1, yaml.MappingNode)
		if orphans = put(inner, rest, value); len(inner.Content) > 0 {
			return orphans
		}
	}
	if value == nil {
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
		return comments(name, old) + orphans
	}
	value.Anchor = old.Anchor
	if value.Kind == yaml.ScalarNode || value.Style == yaml.FlowStyle || len(value.Content) == 0 {
		value.LineComment, name.LineComment = cmp.Or(old.LineComment, name.LineComment), ""
	} else {
		name.LineComment = cmp.Or(name.LineComment, old.LineComment)
	}
	old.LineComment = ""
	mapping.Content[at+1] = value
	return comments(old)
}

// editable makes a child a collection of its own: not empty, and not an alias of another.
func editable(parent *yaml.Node, at int, kind yaml.Kind) *yaml.Node {
	old := parent.Content[at]
	if old.Kind != kind {
		own := &yaml.Node{Kind: kind, Content: deepCopy(resolve(old)).Content}
		parent.Content[at] = own
	}
	node := parent.Content[at]
	if len(node.Content) == 0 || old.Kind != kind {
		node.Style, node.LineComment = 0, ""
		if parent.Kind == yaml.MappingNode && old.LineComment != "" {
			parent.Content[at-1].LineComment = old.LineComment
		}
	}
	return node
}

func deepCopy(node *yaml.Node) *yaml.Node {
	clone := *node
	clone.Anchor, clone.Content = "", nil
	for _, child := range node.Content {
		clone.Content = append(clone.Content, deepCopy(child))
	}
	return &clone
}

func (c change) putInProject(root *yaml.Node) (orphans string) {
	if holder(root, projectsKey) < 0 {
		if c.value == nil {
			return ""
		}
		put(root, projectsKey, &yaml.Node{Kind: yaml.SequenceNode})
	}
	list := editable(root, holder(root, projectsKey)+1, yaml.SequenceNode)
	var folders []string
	for _, item := range list.Content {
		folders = append(folders, projectPath(resolve(item)))
	}
	at := FindFolder(c.project, folders)
	if at < 0 {
		at = len(list.Content)
		list.Content = append(list.Content, &yaml.Node{
			Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(pathKey), textNode(filepath.Clean(c.project))},
		})
	}
	project := editable(list, at, yaml.MappingNode)
	orphans = put(project, c.key, c.value)
	if onlyPath := len(project.Content) == 2; onlyPath {
		orphans += comments(project)
		list.Content = slices.Delete(list.Content, at, at+1)
	}
	if len(list.Content) == 0 {
		orphans += put(root, projectsKey, nil)
	}
	return orphans
}

// comments gathers every comment of the nodes, a line each.
func comments(nodes ...*yaml.Node) string {
	var text string
	for _, node := range nodes {
		for _, comment := range []string{node.HeadComment, node.LineComment, strings.TrimSpace(comments(node.Content...)), node.FootComment} {
			if comment != "" {
				text += comment + "\n"
			}
		}
	}
	return text
}
