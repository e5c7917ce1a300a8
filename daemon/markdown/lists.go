package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// numberAttribute holds the number that an item was written with.
const numberAttribute = "value"

// listNumberer keeps an agent's own numbers, so that "do 5" means the same to both.
// Only a list that repeats its first number is counted afresh.
type listNumberer struct{}

func (listNumberer) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	number := func(item ast.Node) string {
		rest := reader.Source()[min(max(item.Pos(), 0), len(reader.Source())):]
		return string(rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789"))])
	}
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		list, is := node.(*ast.List)
		if !is || !entering || !list.IsOrdered() || number(list.FirstChild()) == number(list.LastChild()) {
			return ast.WalkContinue, nil
		}
		for item := range list.Children() {
			if written := number(item); written != "" {
				item.SetAttribute(numberAttribute, text.NewMultiLineValue(written, text.IdentityDecoder))
			}
		}
		return ast.WalkContinue, nil
	})
}
