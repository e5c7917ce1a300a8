package markdown

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extra "github.com/yuin/goldmark/v2/extension/ast"

	"traybridge/internal/question"
)

// Plain returns source as clean text for dialogs, terminals and pushes: without
// Markdown's marks or control characters, with every word, line and address.
func Plain(source string) string {
	document, text := parse(source)
	if document == nil {
		return visible(source)
	}
	return visible(childBlocks(document, text, "\n\n"))
}

// Excerpt returns the start of Plain on one line, at a cost that does not grow with source.
func Excerpt(source string, limit int) string {
	const bytesPerCharacter = 8 // room for marks, addresses and wide characters
	source = strings.TrimSpace(source)
	start := strings.ToValidUTF8(source[:min(len(source), limit*bytesPerCharacter)], "")
	return OneLine(Plain(start), limit)
}

// OneLine is question.Excerpt with a mark between paragraphs that would otherwise run together.
func OneLine(plain string, limit int) string {
	var line strings.Builder
	gap := ""
	for paragraph := range strings.SplitSeq(plain, "\n\n") {
		if paragraph = strings.TrimSpace(paragraph); paragraph == "" {
			continue
		}
		if line.WriteString(gap + paragraph); line.Len() > limit*utf8.UTFMax {
			break
		}
		gap = " · "
		if last, _ := utf8.DecodeLastRuneInString(paragraph); unicode.Is(unicode.Terminal_Punctuation, last) {
			gap = " "
		}
	}
	return question.Excerpt(line.String(), limit)
}

func childBlocks(parent ast.Node, source []byte, gap string) string {
	var blocks []string
	for child := range parent.Children() {
		blocks = append(blocks, blockText(child, source))
	}
	return strings.Join(blocks, gap)
}

func blockText(node ast.Node, source []byte) string {
	switch block := node.(type) {
	case *ast.CodeBlock:
		code := indent(strings.TrimRight(block.Value.Str(source), "\n"), "    ", "    ")
		return strings.TrimPrefix(caption(block, source)+"\n"+code, "\n")
	case *ast.Blockquote:
		return indent(childBlocks(block, source, "\n\n"), "> ", "> ")
	case *ast.List:
		return listText(block, source)
	case *ast.ThematicBreak:
		return "———"
	case *extra.Table, *extra.TableBody:
		return childBlocks(block, source, "\n")
	case *extra.TableHeader, *extra.TableRow:
		return childBlocks(block, source, " | ")
	default:
		return inlineText(block, source)
	}
}

func listText(list *ast.List, source []byte) string {
	var items []string
	for item := range list.Children() {
		marker := checkBox(item)
		if number, written := item.Attribute(numberAttribute); written {
			marker = number.Str(source) + ". " + marker
		} else if list.IsOrdered() {
			marker = fmt.Sprint(list.Start+len(items), ". ", marker)
		}
		items = append(items, indent(childBlocks(item, source, "\n"), cmp.Or(marker, "• "), "   "))
	}
	return strings.Join(items, "\n")
}

func checkBox(item ast.Node) string {
	switch status, _ := extension.TaskStatusOf(item); status {
	case extension.TaskStatusCompleted:
		return "☑ "
	case extension.TaskStatusActive:
		return "☐ "
	default:
		return ""
	}
}

func indent(text, first, others string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+others)
}

func inlineText(parent ast.Node, source []byte) string {
	var out strings.Builder
	for child := range parent.Children() {
		out.WriteString(spanText(child, source))
	}
	return out.String()
}

func spanText(node ast.Node, source []byte) string {
	switch span := node.(type) {
	case *ast.Text:
		if span.SoftLineBreak() || span.HardLineBreak() {
			return span.Value.Value(source) + "\n"
		}
		return span.Value.Value(source)
	case *ast.CodeSpan:
		if written := span.Value.Str(source); strings.Contains(written, "\n") {
			return written // two commands must not read as one
		}
		return span.Value.Value(source)
	case *ast.AutoLink:
		return span.Label.Value(source)
	case *ast.Link:
		label, address := inlineText(span, source), span.Destination.Value(source)
		if label == address {
			return label
		}
		return label + " (" + address + ")"
	case *ast.Image:
		return "[" + imageName(span, source) + "]"
	case *extra.Strikethrough:
		// Without its marks, struck text would say the opposite of what was meant.
		return "~~" + inlineText(span, source) + "~~"
	default:
		return inlineText(span, source)
	}
}

func imageName(image *ast.Image, source []byte) string {
	return cmp.Or(inlineText(image, source), question.Excerpt(imageAddress(image, source), 80))
}
