package datafile

import (
	"bytes"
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
func (t *Table) readDelimited(data []byte) error {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) || bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return fmt.Errorf("%s is a workbook or an archive; save the data as CSV or Parquet", t.path)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return fmt.Errorf("%s: %w", t.path, err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	layout := findLayout(text)
	if layout.separator == ';' && len(layout.header.cells) > 1 {
		t.usualMark = comma
	}
	reader := newReader(text, layout.separator)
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

func placeOf(reader *csv.Reader, cell int) place {
	line, column := reader.FieldPos(cell)
	return place{uint32(line), uint32(column)}
}

func (t *Table) addHeader(cells []string, reader *csv.Reader) error {
	if err := t.checkSize(1, len(cells)); err != nil {
		return err
	}
	t.headerLine, _ = reader.FieldPos(0)
	if !slices.ContainsFunc(cells, isWord) {
		return fmt.Errorf("%s: numbers stand where the header should; add a row above them that names every column", t.at(placeOf(reader, 0)))
	}
	for i, name := range cells {
		t.addColumn(name, placeOf(reader, i))
	}
	return nil
}

func (t *Table) addRow(cells []string, reader *csv.Reader) error {
	if n := extent(cells); n > len(t.Columns) {
		return fmt.Errorf("%s: row %d has %d cells, but the header on line %d has %d; name every column, and put a cell that holds %q in quotes",
			t.at(placeOf(reader, len(t.Columns))), t.rows+1, n, t.headerLine, len(t.Columns), reader.Comma)
	}
	for i, c := range t.Columns {
		if i < len(cells) {
			c.add(cells[i], placeOf(reader, i))
		} else {
			c.add("", placeOf(reader, len(cells)-1))
		}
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
