package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// wholeTables makes a table only where that loses nothing. GitHub splits `a || b` into
// cells, and drops the cells that a row has too many.
type wholeTables struct{ parser.ParagraphTransformer }

func (w wholeTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	var rows [][]byte
	for _, line := range paragraph.Lines().Sliced(0, paragraph.Lines().Len()) {
		rows = append(rows, bytes.TrimSpace(reader.Source()[line.Start:line.Stop]))
	}
	if len(rows) < 2 {
		return
	}
	header := slices.IndexFunc(rows[1:], isDelimiterRow)
	if header < 0 {
		return
	}
	columns := cellCount(rows[header+1])
	context.(*bounded).require(columns*len(rows) <= maxTableCells) // short rows are padded
	for _, row := range rows[header:] {
		if cellCount(row) > columns {
			defer copy(row, bytes.Clone(row)) // the cells' contents are parsed later
			maskPipesInCode(row)
		}
		if cellCount(row) > columns {
			return
		}
	}
	w.ParagraphTransformer.Transform(paragraph, reader, context)
}

func isDelimiterRow(row []byte) bool {
	return len(bytes.Trim(row, "-:| \t")) == 0 && bytes.ContainsAny(row, "|:") && bytes.Contains(row, []byte("-"))
}

func cellCount(row []byte) int {
	row = bytes.TrimSuffix(bytes.TrimPrefix(row, []byte("|")), []byte("|"))
	return 1 + bytes.Count(row, []byte("|")) - bytes.Count(row, []byte(`\|`))
}

func maskPipesInCode(row []byte) {
	inCode := false
	for i, c := range row {
		switch {
		case c == '`' && (i == 0 || row[i-1] != '`'):
			inCode = !inCode
		case c == '|' && inCode && row[i-1] != '\\':
			row[i] = 'x'
		}
	}
}
