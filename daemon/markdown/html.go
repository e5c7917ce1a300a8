package markdown

import (
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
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
	_ = renderer.NewRenderer(renderer.WithNodeRenderers( // writing to memory does not fail
		util.Prioritized(own, 0),
		util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500),
		util.Prioritized(markup.NewRenderer(markup.WithHardWraps()), 1000),
	)).Render(&out, text, document)
	return visible(out.String())
}

type htmlRenderer struct {
	highlighter highlighter
	images      int
}

func (r *htmlRenderer) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(ast.KindCodeBlock, r.code)
	register.Register(ast.KindFencedCodeBlock, r.code)
	register.Register(ast.KindImage, r.image)
	register.Register(ast.KindLink, renderLink)
	register.Register(ast.KindAutoLink, renderAutoLink)
}

func (r *htmlRenderer) code(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var language string
	if fenced, is := node.(*ast.FencedCodeBlock); is {
		language = string(fenced.Language(source))
	}
	fmt.Fprintf(out, `<div class="md-code" data-language="%s">`, html.EscapeString(language))
	writeSpan(out, "md-caption", caption(node, source))
	_, _ = out.WriteString("<pre><code>") // a BufWriter keeps its first error
	r.highlighter.write(out, string(node.Lines().Value(source)), language)
	_, err := out.WriteString("</code></pre></div>\n")
	return ast.WalkContinue, err
}

func (r *htmlRenderer) image(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		fmt.Fprintf(out, `<span class="md-image" data-image="%d">%s</span>`, r.images, html.EscapeString(imageName(node.(*ast.Image), source)))
		r.images++
	}
	return ast.WalkSkipChildren, nil
}

func renderLink(out util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		openLink(out, node.(*ast.Link).Destination)
		return ast.WalkContinue, nil
	}
	_, err := out.WriteString("</a>")
	return ast.WalkContinue, err
}

func renderAutoLink(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if link := node.(*ast.AutoLink); entering {
		address := link.URL(source)
		if !isSafeLink(address) {
			address = append([]byte("mailto:"), address...)
		}
		openLink(out, address)
		fmt.Fprintf(out, "%s</a>", util.EscapeHTML(link.Label(source)))
	}
	return ast.WalkContinue, nil
}

// openLink repeats the address as a tooltip, since an app-style window has no status bar.
func openLink(out util.BufWriter, address []byte) {
	fmt.Fprintf(out, `<a href="%s" title="%[1]s" target="_blank" rel="noopener noreferrer">`, util.EscapeHTML(util.URLEscape(address, true)))
}
