package markdown

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Lexers are slow, so each text has an allowance. Code beyond it is shown uncoloured.
const (
	highlightBytes = 64 << 10
	highlightTime  = time.Second
)

type highlighter struct {
	bytesLeft int
	spent     time.Duration
	// unknown names are slow to look up: chroma tries each against every file pattern.
	unknown []string
}

func (h *highlighter) write(out io.Writer, code, language string) {
	// Editors label a fence "go:main.go", "12:20:src/main.go" or "js{3}".
	language, _, _ = strings.Cut(language[strings.LastIndexByte(language, ':')+1:], "{")
	switch {
	case isDiff(code, strings.ToLower(language)):
		writeDiff(out, code)
		return
	case language != "" && !slices.Contains(h.unknown, language) && len(code) <= h.bytesLeft && h.spent < highlightTime:
		h.bytesLeft -= len(code)
		code = h.writeTokens(out, code, language)
	}
	writeSpan(out, "", code)
}

// writeTokens returns the code that it did not get to.
func (h *highlighter) writeTokens(out io.Writer, code, language string) (rest string) {
	start := time.Now()
	rest = code
	defer func() {
		h.spent += time.Since(start)
		_ = recover() // chroma's iterators report errors by panicking
	}()
	lexer := lexers.Get(language)
	if lexer == nil {
		h.unknown = append(h.unknown, language)
		return rest
	}
	tokens, err := lexer.Tokenise(code, chroma.WithEnsureLF(false))
	if err != nil {
		return rest
	}
	for token := range tokens {
		// A lexer may add or drop characters; what is shown and copied must be the code itself.
		if !strings.HasPrefix(rest, token.Value) {
			break
		}
		writeSpan(out, tokenClass(token.Type), token.Value)
		rest = rest[len(token.Value):]
		if h.spent+time.Since(start) > highlightTime {
			break
		}
	}
	return rest
}

func tokenClass(token chroma.TokenType) string {
	switch {
	case token == chroma.KeywordType, token == chroma.NameClass, token == chroma.NameBuiltin, token == chroma.NameNamespace:
		return "hl-type"
	case token.InCategory(chroma.Keyword), token == chroma.OperatorWord, token.InSubCategory(chroma.CommentPreproc):
		return "hl-keyword"
	case token.InSubCategory(chroma.LiteralString):
		return "hl-string"
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameConstant, token == chroma.NameVariable:
		return "hl-number"
	case token.InCategory(chroma.Comment), token == chroma.GenericPrompt:
		return "hl-comment"
	case token == chroma.NameFunction, token == chroma.NameDecorator, token == chroma.NameTag, token == chroma.NameAttribute:
		return "hl-name"
	default:
		return ""
	}
}

func isDiff(code, language string) bool {
	return language == "diff" || language == "patch" || language == "udiff" ||
		(language == "" && (strings.HasPrefix(code, "diff --git ") || strings.HasPrefix(code, "@@ -")))
}

// writeDiff colours whole lines, and needs no lexer and so no allowance.
func writeDiff(out io.Writer, code string) {
	start, end, class := 0, 0, ""
	for line := range strings.Lines(code) {
		if next := diffClass(line, code[end+len(line):], class); next != class {
			writeSpan(out, class, code[start:end])
			start, class = end, next
		}
		end += len(line)
	}
	writeSpan(out, class, code[start:])
}

// diffClass takes "--- x" for a file's name only above "+++ x": it may be a removed SQL comment.
func diffClass(line, following, previousClass string) string {
	switch {
	case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "index "),
		strings.HasPrefix(line, "--- ") && strings.HasPrefix(following, "+++ "),
		strings.HasPrefix(line, "+++ ") && previousClass == "diff-file":
		return "diff-file"
	case strings.HasPrefix(line, "@@"):
		return "diff-hunk"
	case line[0] == '+':
		return "diff-added"
	case line[0] == '-':
		return "diff-removed"
	default:
		return ""
	}
}

func writeSpan(out io.Writer, class, text string) {
	if class == "" {
		_, _ = io.WriteString(out, html.EscapeString(text))
	} else if text != "" {
		fmt.Fprintf(out, `<span class="%s">%s</span>`, class, html.EscapeString(text))
	}
}
