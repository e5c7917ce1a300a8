package markdown

import (
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer"
	markup "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

// Options shape HTML.
type Options struct {
	// NoHighlight leaves code uncoloured, which is quicker.
	NoHighlight bool
}

// HTML renders source for an element of class "markdown". It holds no script, no
// inline style and nothing that loads: image N of Images(source) becomes
//
//	<span class="md-image" data-image="N">description</span>
func HTML(source string, options Options) string {
	document, text := parse(source)
	if document == nil {
		return `<p class="md-verbatim">` + html.EscapeString(visible(string(text))) + "</p>\n"
	}
	own := &htmlRenderer{}
	if !options.NoHighlight {
		own.highlighter.bytesLeft = highlightBytes
	}
	var out strings.Builder
	_ = markup.New( // writing to memory does not fail
		markup.WithHardWraps(),
		markup.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(),
			extension.NewTaskListItemHTMLRenderer(),
		),
		markup.WithNodeRenderers(map[ast.NodeKind]markup.NodeRenderer{
			ast.KindCodeBlock: whole(own.code),
			ast.KindImage:     whole(own.image),
			ast.KindAutoLink:  whole(renderAutoLink),
			ast.KindLink:      markup.NodeRendererFunc(renderLink),
		}),
	).Render(&out, text, document)
	return visible(out.String())
}

type htmlRenderer struct {
	highlighter highlighter
	images      int
}

// whole renders a node, children and all, in one go.
func whole[N ast.Node](render func(out io.Writer, source []byte, node N)) markup.NodeRenderer {
	return markup.NodeRendererFunc(func(out io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		if entering {
			render(out, source, node.(N))
		}
		return ast.WalkSkipChildren, nil
	})
}

func (r *htmlRenderer) code(out io.Writer, source []byte, block *ast.CodeBlock) {
	language, _ := block.Language(source)
	fmt.Fprintf(out, `<div class="md-code" data-language="%s">`, html.EscapeString(language))
	writeSpan(out, "md-caption", caption(block, source))
	fmt.Fprint(out, "<pre><code>")
	r.highlighter.write(out, block.Value.Str(source), language)
	fmt.Fprint(out, "</code></pre></div>\n")
}

func (r *htmlRenderer) image(out io.Writer, source []byte, image *ast.Image) {
	fmt.Fprintf(out, `<span class="md-image" data-image="%d">%s</span>`, r.images, html.EscapeString(imageName(image, source)))
	r.images++
}

func renderLink(out io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if entering {
		openLink(out, node.(*ast.Link).Destination.Value(source))
	} else {
		fmt.Fprint(out, "</a>")
	}
	return ast.WalkContinue, nil
}

func renderAutoLink(out io.Writer, source []byte, link *ast.AutoLink) {
	openLink(out, link.Destination.Value(source))
	fmt.Fprintf(out, "%s</a>", util.EscapeHTML(link.Label.Bytes(source)))
}

// openLink repeats the address as a tooltip, since an app-style window has no status bar.
func openLink(out io.Writer, address string) {
	fmt.Fprintf(out, `<a href="%s" title="%[1]s" target="_blank" rel="noopener noreferrer">`, util.URLEscape([]byte(address))) // safe in an attribute
}
