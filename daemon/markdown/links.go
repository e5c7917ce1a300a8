package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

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
	if !is || before.Segment.Stop != colon.Start || context.IsInLinkLabel() {
		return nil
	}
	for _, scheme := range []string{"http", "https"} {
		if !bytes.HasSuffix(before.Value(reader.Source()), []byte(scheme)) {
			continue
		}
		if rest := bytes.TrimRight(restOfAddress().Find(line), "?!.,:;_~'"); len(rest) > len("://") {
			before.Segment.Stop -= len(scheme)
			reader.Advance(len(rest))
			return ast.NewAutoLink(ast.AutoLinkURL, ast.NewTextSegment(text.NewSegment(before.Segment.Stop, colon.Start+len(rest))))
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
