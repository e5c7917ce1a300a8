package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// wholeTables makes a table only where that loses nothing. goldmark's own, like GitHub,
// splits `a || b` into cells, and drops the cells that a row has too many.
type wholeTables struct{}

func (wholeTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines, source := paragraph.Source(), reader.Source()
	if len(lines) < 2 {
		return
	}
	header := slices.IndexFunc(lines[1:], func(line text.Segment) bool { return alignmentsOf(line, source) != nil })
	if header < 0 {
		return
	}
	columns := alignmentsOf(lines[header+1], source)
	context.(*bounded).require(len(columns)*len(lines) <= maxTableCells) // short rows are padded

	table, head, body := extra.NewTable(), extra.NewTableHeader(), extra.NewTableBody()
	if !fillRow(head, lines[header], columns, source) {
		return
	}
	for _, line := range lines[header+2:] {
		row := extra.NewTableRow()
		if !fillRow(row, line, columns, source) {
			return
		}
		body.AppendChild(row)
	}
	if table.AppendChild(head); body.HasChildren() {
		table.AppendChild(body)
	}

	paragraph.Parent().InsertAfter(paragraph, table)
	if paragraph.SetSource(lines[:header]); header == 0 {
		paragraph.Parent().RemoveChild(paragraph)
	} else {
		lines[header-1] = lines[header-1].TrimRightSpace(source)
	}
}

// alignmentsOf returns nil for any line but the one under a table's header.
func alignmentsOf(line text.Segment, source []byte) (columns []extra.Alignment) {
	row := bytes.TrimSpace(line.Bytes(source))
	if len(bytes.Trim(row, "-:| \t")) > 0 || !bytes.ContainsAny(row, "|:") || bytes.HasPrefix(row, []byte("- ")) { // an indented list item
		return nil
	}
	for _, cell := range splitRow(line, source, false) {
		dashes, left := strings.CutPrefix(cell.Str(source), ":")
		dashes, right := strings.CutSuffix(dashes, ":")
		switch {
		case dashes == "" || strings.Trim(dashes, "-") != "":
			return nil
		case left && right:
			columns = append(columns, extra.AlignCenter)
		case left:
			columns = append(columns, extra.AlignLeft)
		case right:
			columns = append(columns, extra.AlignRight)
		default:
			columns = append(columns, extra.AlignNone)
		}
	}
	return columns
}

// fillRow reports whether the line fits the columns.
func fillRow(row ast.Node, line text.Segment, columns []extra.Alignment, source []byte) bool {
	contents := splitRow(line, source, false)
	if len(contents) > len(columns) {
		contents = splitRow(line, source, true)
	}
	for i, alignment := range columns {
		cell := extra.NewTableCell(alignment)
		if i < len(contents) {
			cell.AppendSource(contents[i])
		}
		row.AppendChild(cell)
	}
	return len(contents) <= len(columns)
}

func splitRow(line text.Segment, source []byte, keepCode bool) (cells []text.Segment) {
	trimmed := func(start, stop int) text.Segment {
		return text.NewSegment(start, stop).TrimLeftSpace(source).TrimRightSpace(source)
	}
	line = trimmed(line.Start, line.Stop)
	start, inCode := line.Start, false
	for at := line.Start; at < line.Stop; at++ {
		follows := func(c byte) bool { return at > line.Start && source[at-1] == c }
		switch {
		case source[at] == '`' && !follows('`'):
			inCode = keepCode && !inCode
		case source[at] == '|' && !inCode && !follows('\\'):
			if at > line.Start {
				cells = append(cells, trimmed(start, at))
			}
			start = at + 1
		}
	}
	if start < line.Stop {
		cells = append(cells, trimmed(start, line.Stop))
	}
	return cells
}

// cellCodeParser drops the backslash that keeps a pipe in a cell's code from ending the cell.
type cellCodeParser struct{ parser.InlineParser }

func (c cellCodeParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	node := c.InlineParser.Parse(parent, reader, context)
	if code, is := node.(*ast.CodeSpan); is && parent.Kind() == extra.KindTableCell {
		code.Value = text.NewSingleLineValue(strings.ReplaceAll(code.Value.Value(reader.Source()), `\|`, "|"), text.IdentityDecoder)
	}
	return node
}
