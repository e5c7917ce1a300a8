package markdown

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// boldPath is the rest of **/health**, which starts as the pattern **/node_modules does.
var boldPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/[^\s*]*[^\s*/]\*\*`) })

// starParser corrects which stars mean emphasis. In doubt they stay: a star too many
// is harmless, and one too few changes a pattern or a sum.
type starParser struct{ parser.InlineParser }

func (s starParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	before := reader.PrecedingCharacter()
	node := s.InlineParser.Parse(parent, reader, context)
	stars, is := node.(*parser.Delimiter)
	if !is || stars.Char != '*' {
		return node
	}
	rest, _ := reader.PeekLine()
	after, size := utf8.DecodeRune(rest)
	if before == '/' || (before < utf8.RuneSelf && util.IsAlphaNumeric(byte(before))) {
		stars.CanOpen = false // src/*.go, 2*3
	}
	if stars.Length == 1 {
		stars.CanOpen = stars.CanOpen && !strings.ContainsRune("./),", after) // *.go, COUNT(*)
		stars.CanClose = stars.CanClose && before != '/' && before != '('
		return node
	}
	stars.CanOpen = stars.CanOpen && (after != '/' || boldPath().Match(rest))
	stars.CanClose = stars.CanClose && (before != '/' || after != '/')
	// CommonMark wants a space beside the colon of **注意：**这里, which Chinese and Japanese do not write.
	stars.CanClose = stars.CanClose || (isCJK(after) && !unicode.IsSpace(before))
	stars.CanOpen = stars.CanOpen || (isCJK(before) && size > 0 && !unicode.IsSpace(after))
	return node
}

func isCJK(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
