package markdown

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// longestPath is how far to look around a backslash.
const longestPath = 260

var (
	drive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\b[A-Za-z]:|%\w+%|(?:^|[\s("'=])(?:\.\.?|~))\\`) })
	// A backslash before a letter escapes nothing, so it separates folders.
	separator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[\pL\pN]`) })
	dunder    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^__[A-Za-z]\w*?__`) })
)

func isWindowsPath(word []byte) bool { return drive().Match(word) || separator().Match(word) }

// literalParser keeps what programmers write and Markdown would eat: the
// backslashes of C:\src\.git, the underscores of __init__, the tildes of 1~2, 3~4.
type literalParser struct{}

func (literalParser) Trigger() []byte { return []byte(`\_~`) }

func (literalParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	ahead := line[:min(len(line), longestPath)]
	length := 0
	switch ahead[0] {
	case '\\':
		length = pathLength(reader.Source(), segment.Start, ahead)
	case '_':
		length = len(dunder().Find(ahead))
	case '~':
		if !bytes.HasPrefix(ahead, []byte("~~")) {
			length = 1
		}
	}
	if length == 0 {
		return nil
	}
	reader.Advance(length)
	return literal(string(ahead[:length]))
}

// literal is text in which no backslash or entity means anything.
func literal(value string) ast.Node {
	return ast.NewText(text.NewSingleLineValue(value, text.IdentityDecoder))
}

// pathLength measures the rest of a Windows path from the backslash at source[at]; 0 if it is in none.
func pathLength(source []byte, at int, ahead []byte) int {
	length := bytes.IndexAny(ahead, " \t\n*`|<>\"[]")
	if length < 0 {
		length = len(ahead)
	}
	behind := source[max(0, at-longestPath):at]
	behind = behind[bytes.LastIndexByte(behind, '\n')+1:]
	word := behind[bytes.LastIndexAny(behind, " \t")+1:]
	// A drive earlier on the line counts too, since folder names hold spaces.
	if separator().Match(source[at-len(word):at+length]) || (len(word) > 0 && drive().Match(source[at-len(behind):at+1])) {
		return length
	}
	return 0
}
