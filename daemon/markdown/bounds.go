package markdown

import (
	"time"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// Some Markdown takes quadratic time or memory. Past these bounds, which no real
// report comes near, the text is shown as it was written.
const (
	maxParseTime  = 5 * time.Second
	maxDepth      = 100
	maxBlockMarks = 4000 // emphasis, link, code and escape marks in one paragraph
	maxTableCells = 200_000
)

type tooTangled struct{}

// bounded is the state of one parse. With a context that is not its own, goldmark also
// takes no short cut through emphasis, which would pass starParser by.
type bounded struct {
	parser.Context
	deadline time.Time
	block    ast.Node
	marks    int
}

func parseWithinBounds(p parser.Parser, source []byte) (document ast.Node) {
	defer func() {
		// goldmark cannot be told to stop, other than by a panic.
		if recover() != nil {
			document = nil
		}
	}()
	state := &bounded{Context: parser.NewContext(), deadline: time.Now().Add(maxParseTime)}
	return p.Parse(source, parser.WithContext(state))
}

func (b *bounded) require(within bool) {
	if !within || time.Now().After(b.deadline) {
		panic(tooTangled{})
	}
}

func (b *bounded) SetOpenedBlocks(blocks []parser.Block) {
	b.require(len(blocks) <= maxDepth)
	b.Context.SetOpenedBlocks(blocks)
}

// inlineGuard sees every inline mark first, and parses none.
type inlineGuard struct{}

func (inlineGuard) Trigger() []byte { return []byte("*_~[]`<\\") }

func (inlineGuard) Parse(block ast.Node, _ text.Reader, context parser.Context) ast.Node {
	state := context.(*bounded)
	if state.block != block {
		state.block, state.marks = block, 0
	}
	state.marks++
	state.require(state.marks <= maxBlockMarks)
	return nil
}
