package datafile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readDelimited fills the table from text whose cells are set off by commas, semicolons or tabs.
func (t *Table) readDelimited(data *io.SectionReader) error {
	var decoded strings.Builder
	decoded.Grow(int(data.Size()))
	if _, err := io.Copy(&decoded, transform.NewReader(data, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return fmt.Errorf("%s: %w", t.path, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(decoded.String(), "\r\n", "\n"), "\r", "\n")
	t.text, t.delimited = text, true
	layout := findLayout(text)
	if layout.separator == ';' && len(layout.header.cells) > 1 {
		t.usualMark = comma
	}
	reader := &cellReader{Reader: newReader(text, layout.separator), text: text, line: 1}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t.checkEnd()
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`%s:%d:%d: %w in the row from line %d; put the whole cell in quotes and write "" for a quote inside it`, t.path, parseErr.Line, parseErr.Column, parseErr.Err, parseErr.StartLine)
		}
		switch line, _ := reader.FieldPos(0); {
		case line == layout.header.line:
			err = t.addHeader(cells, reader)
		case t.Columns != nil && (extent(cells) > 0 || isQuotedGap(text[:reader.InputOffset()], cells)):
			err = t.addRow(cells, reader)
		}
		if err != nil {
			return err
		}
	}
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	reader.ReuseRecord = true
	return reader
}

// isQuotedGap reports whether the row that ends text is "", which is how a
// file with one column tells a missing value from a blank line.
func isQuotedGap(text string, cells []string) bool {
	return len(cells) == 1 && strings.HasSuffix(strings.TrimSuffix(text, "\n"), `""`)
}

// A cellReader tells where in the text the cells lie, so that a table needs no copy of them.
type cellReader struct {
	*csv.Reader
	text string
	// line starts at the offset lineStart.
	line, lineStart int
}

// span finds one of the last row's cells. It cannot go back to an earlier one.
func (r *cellReader) span(cells []string, i int) span {
	line, column := r.FieldPos(i)
	for ; r.line < line; r.line++ {
		r.lineStart += strings.IndexByte(r.text[r.lineStart:], '\n') + 1
	}
	start := min(r.lineStart+column-1, len(r.text))
	if start > r.lineStart && r.text[start-1] == '\n' {
		// The cell is empty and last, and the reader has skipped the line end as leading space.
		start--
	} else if strings.HasPrefix(r.text[start:], `"`) {
		start++
	}
	return span{uint32(start), uint32(start + len(cells[i]) + strings.Count(cells[i], `"`))}
}

func (t *Table) addHeader(cells []string, reader *cellReader) error {
	if err := t.checkSize(1, len(cells)); err != nil {
		return err
	}
	t.header = reader.span(cells, 0)
	if !slices.ContainsFunc(cells, isWord) {
		return fmt.Errorf("%s: numbers stand where the header should; add a row above them that names every column", t.at(t.header))
	}
	likelyRows := min(strings.Count(t.text, "\n"), min(len(t.text), MaxCells)/len(cells))
	for i, name := range cells {
		t.addColumn(name, reader.span(cells, i)).cells = make([]span, 0, likelyRows)
	}
	return nil
}

func (t *Table) addRow(cells []string, reader *cellReader) error {
	if n := extent(cells); n > len(t.Columns) {
		return fmt.Errorf("%s: row %d has %d cells, but the header on line %d has %d; name every column, and put a cell that holds %q in quotes",
			t.at(reader.span(cells, len(t.Columns))), t.rows+1, n, t.lineOf(t.header), len(t.Columns), reader.Comma)
	}
	var cell span
	for i, c := range t.Columns {
		if i < len(cells) {
			cell = reader.span(cells, i)
		} else {
			cell.end = cell.start
		}
		c.cells = append(c.cells, cell)
	}
	t.rows++
	return t.checkSize(t.rows, len(t.Columns))
}

// checkEnd refuses a file without a header, and a last row of totals, which
// would pass for data where its label stands in a column that is not used.
func (t *Table) checkEnd() error {
	if t.Columns == nil {
		return fmt.Errorf("%s is empty; it needs a header and rows of data", t.path)
	}
	first, totals := t.Columns[0], 0
	isTotal := func(row int) bool {
		return slices.Contains([]string{"total", "totals", "grand_total"}, Key(first.Text(row)))
	}
	if t.rows < 2 || !isTotal(t.rows-1) {
		return nil
	}
	for row := range t.rows {
		if isTotal(row) {
			totals++
		}
	}
	if totals > 1 {
		return nil
	}
	return first.Errorf(t.rows-1, "the last row looks like totals; delete it, or give it another label if it is data")
}
