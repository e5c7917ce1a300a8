package question

import (
	"regexp"
	"strings"
	"sync"
)

var escapeSyntax = sync.OnceValue(func() (syntax struct{ sureBreak, token *regexp.Regexp }) {
	// A sure line break ends a word and starts a paragraph, a list item, a heading or
	// a fence, or stands between two sentences. Prose about "\n" has a space or a quote before it.
	const opening = `(?:\\r)?\\n(?:(?:\\r)?\\n|\s*[-*+>] |\s*\d+[.)] |#+ |\||` + "```|<options)"
	syntax.sureBreak = regexp.MustCompile(`[^\s"'\\(]` + opening + `|(?:[.!?。！？：]|\w\w:)(?:\\r)?\\n[\p{Lu}\p{Han}]`)
	// A Windows path is one token, up to a sure break: its \n and \t are folder names.
	syntax.token = regexp.MustCompile(`(\b[A-Za-z]:\\[^\s\\]\S*?)(` + opening + `|\s|$)|\\r\\n|\\[nt"\\]`)
	return syntax
})

// UnescapeBreaks repairs text whose line breaks a model escaped twice. It acts only
// on a single line that holds a sure break outside code, so meant backslashes survive.
func UnescapeBreaks(text string) string {
	if strings.Contains(text, "\n") || !strings.Contains(text, `\n`) {
		return text
	}
	var inline []span
	for _, code := range appendInline(nil, text, span{0, len(text)}) {
		if !strings.HasPrefix(text[code.start:], "```") {
			inline = append(inline, code)
		}
	}
	if !hasSureBreak(text, inline) {
		return text
	}
	plain := strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`)
	var repaired strings.Builder
	isCode, done := inCode(inline), 0
	for _, match := range escapeSyntax().token.FindAllStringSubmatchIndex(text, -1) {
		start := max(match[0], match[3]) // after the path, if this is one
		if !isCode(start) {
			repaired.WriteString(text[done:start] + plain.Replace(text[start:match[1]]))
			done = match[1]
		}
	}
	return repaired.String() + text[done:]
}

func hasSureBreak(text string, inline []span) bool {
	isCode := inCode(inline)
	for _, match := range escapeSyntax().sureBreak.FindAllStringIndex(text, -1) {
		if !isCode(match[0] + strings.IndexByte(text[match[0]:], '\\')) {
			return true
		}
	}
	return false
}
