// Package markdown turns what an agent wrote into safe HTML or clean plain text.
//
// It reads GitHub's Markdown, except where that would hide or alter an agent's
// words: raw HTML and link definitions stay text, and paths keep their backslashes.
package markdown

import (
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"traybridge/internal/question"
)

var sharedParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithExtensions(extension.NewTaskListItemParser(), extension.NewStrikethroughParser()),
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
			util.Prioritized[parser.InlineParser](inlineGuard{}, -1),
			util.Prioritized[parser.InlineParser](literalParser{}, 50),
			util.Prioritized[parser.InlineParser](cellCodeParser{parser.NewCodeSpanParser()}, 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized[parser.InlineParser](starParser{parser.NewEmphasisParser()}, 500),
			util.Prioritized[parser.InlineParser](bareLinkParser{}, 999),
		),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](wholeTables{}, 200)),
		parser.WithASTTransformers(
			util.Prioritized[parser.ASTTransformer](unlinker{}, 100),
			util.Prioritized[parser.ASTTransformer](listNumberer{}, 200),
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
	document, text := parse(source)
	var addresses []string
	for _, image := range imagesOf(document) {
		addresses = append(addresses, imageAddress(image, text))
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

func imageAddress(image *ast.Image, source []byte) string {
	if written := image.Destination.Bytes(source); isWindowsPath(written) {
		return string(written)
	}
	return strings.Clone(image.Destination.Value(source)) // the value would keep all of source in memory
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
func caption(block *ast.CodeBlock, source []byte) string {
	if label := block.Info.Str(source); strings.ContainsAny(label, " \t:./\\") {
		return label
	}
	return ""
}
