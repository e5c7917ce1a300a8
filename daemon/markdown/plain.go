package markdown

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extra "github.com/yuin/goldmark/extension/ast"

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
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		blocks = append(blocks, blockText(child, source))
	}
	return strings.Join(blocks, gap)
}

func blockText(node ast.Node, source []byte) string {
	switch block := node.(type) {
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		code := indent(strings.TrimRight(string(block.Lines().Value(source)), "\n"), "    ", "    ")
		return strings.TrimPrefix(caption(block, source)+"\n"+code, "\n")
	case *ast.Blockquote:
		return indent(childBlocks(block, source, "\n\n"), "> ", "> ")
	case *ast.List:
		return listText(block, source)
	case *ast.ThematicBreak:
		return "———"
	case *extra.Table:
		return childBlocks(block, source, "\n")
	case *extra.TableHeader, *extra.TableRow:
		return childBlocks(block, source, " | ")
	default:
		return inlineText(block, source)
	}
}

func listText(list *ast.List, source []byte) string {
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "• "
		if list.IsOrdered() {
			number, written := item.AttributeString(numberAttribute)
			if !written {
				number = list.Start + len(items)
			}
			marker = fmt.Sprint(number, ". ")
		} else if isTask(item) {
			marker = ""
		}
		items = append(items, indent(childBlocks(item, source, "\n"), marker, "   "))
	}
	return strings.Join(items, "\n")
}

func isTask(item ast.Node) bool {
	if !item.HasChildren() {
		return false
	}
	_, is := item.FirstChild().FirstChild().(*extra.TaskCheckBox)
	return is
}

func indent(text, first, others string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+others)
}

func inlineText(parent ast.Node, source []byte) string {
	var out strings.Builder
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		out.WriteString(spanText(child, source))
	}
	return out.String()
}

func spanText(node ast.Node, source []byte) string {
	switch span := node.(type) {
	case *ast.Text:
		value := span.Value(source)
		if !span.IsRaw() {
			value = unescape(value)
		}
		if span.SoftLineBreak() || span.HardLineBreak() {
			return string(value) + "\n"
		}
		return string(value)
	case *ast.String:
		return string(span.Value)
	case *ast.AutoLink:
		return string(span.Label(source))
	case *ast.Link:
		label, address := inlineText(span, source), string(unescape(span.Destination))
		if label == address {
			return label
		}
		return label + " (" + address + ")"
	case *ast.Image:
		return "[" + imageName(span, source) + "]"
	case *extra.Strikethrough:
		// Without its marks, struck text would say the opposite of what was meant.
		return "~~" + inlineText(span, source) + "~~"
	case *extra.TaskCheckBox:
		if span.IsChecked {
			return "☑ "
		}
		return "☐ "
	default:
		return inlineText(span, source)
	}
}

func imageName(image *ast.Image, source []byte) string {
	return cmp.Or(inlineText(image, source), question.Excerpt(imageAddress(image), 80))
}
