// Package markdown turns what an agent wrote into safe HTML or clean plain text.
//
// It reads GitHub's Markdown, except where that would hide or alter an agent's
// words: raw HTML and link definitions stay text, and paths keep their backslashes.
package markdown

import (
	"bytes"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"traybridge/internal/question"
)

var sharedParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(inlineGuard{}, 0),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 10),
			util.Prioritized(literalParser{}, 50),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(starParser{parser.NewEmphasisParser()}, 500),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
			util.Prioritized(bareLinkParser{}, 999),
		),
		parser.WithParagraphTransformers(util.Prioritized(wholeTables{extension.NewTableParagraphTransformer()}, 200)),
		parser.WithASTTransformers(
			util.Prioritized(extension.NewTableASTTransformer(), 0),
			util.Prioritized(unlinker{}, 100),
			util.Prioritized(listNumberer{}, 200),
		),
	)
})

// parse returns a nil document for text that is too tangled to read in good time.
func parse(source string) (document ast.Node, text []byte) {
	text = []byte(strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n"))
	return parseWithinBounds(sharedParser(), text), text
}

// Images returns the address of each image in source, in order, repeats included.
func Images(source string) []string {
	if !strings.Contains(source, "![") {
		return nil
	}
	document, _ := parse(source)
	var addresses []string
	for _, image := range imagesOf(document) {
		addresses = append(addresses, imageAddress(image))
	}
	return addresses
}

// imagesOf leaves out an image in another's description, which is shown as text.
func imagesOf(document ast.Node) (images []*ast.Image) {
	if document == nil {
		return nil
	}
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if image, is := node.(*ast.Image); is && entering {
			images = append(images, image)
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return images
}

func imageAddress(image *ast.Image) string {
	if isWindowsPath(image.Destination) {
		return string(image.Destination)
	}
	return string(unescape(image.Destination))
}

func unescape(text []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
}

// visible replaces the characters that would hide or reorder the text around them.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069') {
			return unicode.ReplacementChar
		}
		return r
	}, question.Printable(text))
}

// caption is a fence's label, unless that only names a language. Editors put the file's name there.
func caption(block ast.Node, source []byte) string {
	fenced, is := block.(*ast.FencedCodeBlock)
	if !is || fenced.Info == nil || !bytes.ContainsAny(fenced.Info.Value(source), " \t:./\\") {
		return ""
	}
	return string(fenced.Info.Value(source))
}
