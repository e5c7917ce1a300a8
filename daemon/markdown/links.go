package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

func isSafeLink(address []byte) bool {
	return slices.ContainsFunc([]string{"https://", "http://", "mailto:"}, func(scheme string) bool {
		return len(address) > len(scheme) && bytes.EqualFold(address[:len(scheme)], []byte(scheme))
	})
}

// restOfAddress starts at the colon. Brackets count only in pairs, since prose puts addresses inside them.
var restOfAddress = sync.OnceValue(func() *regexp.Regexp {
	const plain = `[-\w.~:/?#@!$&'+,;=%{}^]`
	return regexp.MustCompile(`^://(?:` + plain + `|\(` + plain + `*\)|\[` + plain + `*\])+`)
})

// bareLinkParser links web addresses in prose. goldmark's own misses http://localhost:3000
// and any address that follows Chinese text, and takes react@18.2.0 for an email address.
type bareLinkParser struct{}

func (bareLinkParser) Trigger() []byte { return []byte{':'} }

func (bareLinkParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	line, colon := reader.PeekLine()
	before, is := parent.LastChild().(*ast.Text)
	if !is || before.Value.IsOwned() || before.Value.Index().Stop != colon.Start || context.IsInLinkLabel() {
		return nil
	}
	for _, scheme := range []string{"http", "https"} {
		if !bytes.HasSuffix(before.Value.Bytes(reader.Source()), []byte(scheme)) {
			continue
		}
		if rest := bytes.TrimRight(restOfAddress().Find(line), "?!.,:;_~'"); len(rest) > len("://") {
			start := colon.Start - len(scheme)
			before.Value = before.Value.WithStop(start)
			reader.Advance(len(rest))
			address := text.NewSingleLineValue(text.NewIndex(start, colon.Start+len(rest)), text.IdentityDecoder)
			return ast.NewAutoLink(address, address)
		}
	}
	return nil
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
			if !isSafeLink(link.Destination.Bytes(source)) {
				unwrap(link, "<"+link.Label.Str(source), ">")
			}
		case *ast.Link:
			if !isSafeLink(link.Destination.Bytes(source)) {
				unlink(link, source)
			}
		}
	}
}

func unlink(link *ast.Link, source []byte) {
	target := link.Destination.Str(source)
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
	value := words.Value.Bytes(source)
	return len(value) > 0 && !words.SoftLineBreak() && util.IsAlphaNumeric(value[len(value)-1])
}

// unwrap replaces a node with its children, between two pieces of literal text.
func unwrap(node ast.Node, before, after string) {
	parent := node.Parent()
	parent.InsertBefore(node, literal(before))
	for child := node.FirstChild(); child != nil; child = node.FirstChild() {
		parent.InsertBefore(node, child)
	}
	parent.ReplaceChild(node, literal(after))
}
