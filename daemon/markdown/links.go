package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func isSafeLink(address []byte) bool {
	return slices.ContainsFunc([]string{"https://", "http://", "mailto:"}, func(scheme string) bool {
		return len(address) > len(scheme) && bytes.EqualFold(address[:len(scheme)], []byte(scheme))
	})
}

// unlinker turns every link that is not to the web or to mail back into text. Most
// were never meant as links: vector<std::string>, handlers[name](event).
type unlinker struct{}

func (unlinker) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	source := reader.Source()
	var links []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && (node.Kind() == ast.KindLink || node.Kind() == ast.KindAutoLink) {
			links = append(links, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range links {
		switch link := node.(type) {
		case *ast.AutoLink:
			if link.AutoLinkType != ast.AutoLinkEmail && !isSafeLink(link.URL(source)) {
				unwrap(link, "<"+string(link.Label(source)), ">")
			}
		case *ast.Link:
			if !isSafeLink(link.Destination) {
				unlink(link, source)
			}
		}
	}
}

func unlink(link *ast.Link, source []byte) {
	target := string(link.Destination)
	previous, afterText := link.PreviousSibling().(*ast.Text)
	switch {
	case target == "" || (afterText && endsInName(previous, source)):
		unwrap(link, "[", "]("+target+")")
	case target == inlineText(link, source):
		unwrap(link, "", "")
	default:
		unwrap(link, "", " ("+target+")")
	}
}

func endsInName(words *ast.Text, source []byte) bool {
	value := words.Value(source)
	return len(value) > 0 && !words.SoftLineBreak() && util.IsAlphaNumeric(value[len(value)-1])
}

// unwrap replaces a node with its children, between two pieces of literal text.
func unwrap(node ast.Node, before, after string) {
	parent := node.Parent()
	parent.InsertBefore(parent, node, literal(before))
	for child := node.FirstChild(); child != nil; child = node.FirstChild() {
		parent.InsertBefore(parent, node, child)
	}
	parent.ReplaceChild(parent, node, literal(after))
}

func literal(value string) ast.Node {
	node := ast.NewString([]byte(value))
	node.SetRaw(true)
	return node
}
