package datafile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/crlf"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// startDelimited finds the columns of text whose cells are set off by commas, semicolons or tabs.
func (t *Table) startDelimited(data *io.SectionReader) error {
	l := findLayout(data)
	names := l.header.cells
	if len(names) == 0 {
		return fmt.Errorf("%s is empty; it needs a header and rows of data", t.path)
	}
	if t.header = l.header.places[0]; !slices.ContainsFunc(names, isWord) {
		return fmt.Errorf("%s: numbers stand where the header should; add a row above them that names every column", t.at(t.header))
	}
	if err := t.checkSize(1, len(names)); err != nil {
		return err
	}
	if l.separator == ';' && len(names) > 1 {
		t.usualMark = comma
	}
	for i, name := range names {
		t.addColumn(cell{name, l.header.places[i]}, i, min(l.likelyRows, int(min(data.Size(), MaxCells))/len(names)))
	}
	t.scan = delimited{t, l.separator, len(names), t.Columns[0]}.scan
	return nil
}

// A delimited is the text file of a table whose header has width cells.
type delimited struct {
	*Table
	separator rune
	width     int
	first     *Column
}

func (d delimited) scan(data *io.SectionReader, columns []*Column, use func(*Column, cell)) error {
	reader := newReader(data, d.separator)
	var end ending
	for rows := 0; ; {
		cells, err := reader.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`%s:%d:%d: %w in the row from line %d; put the whole cell in quotes and write "" for a quote inside it`, d.path, syntax.Line, syntax.Column, syntax.Err, syntax.StartLine)
		} else if errors.Is(err, io.EOF) {
			return end.check(d.first, rows)
		} else if err != nil {
			return fmt.Errorf("%s: %w", d.path, err)
		}
		start := reader.cell(cells, 0)
		if start.line <= d.header.line || extent(cells) == 0 && !isQuotedGap(cells, start) {
			continue
		}
		rows++
		if n := extent(cells); n > d.width {
			return fmt.Errorf("%s: row %d has %d cells, but the header on line %d has %d; name every column, and put a cell that holds %q in quotes",
				d.at(reader.cell(cells, d.width).place), rows, n, d.header.line, d.width, d.separator)
		} else if err := d.checkSize(rows, d.width); err != nil {
			return err
		}
		end.add(start)
		for _, c := range columns {
			use(c, reader.cell(cells, c.index))
		}
	}
}

// isQuotedGap reports whether a row is "", which is how a file with one column
// tells a missing value from a blank line. The cell of a line of spaces starts after them.
func isQuotedGap(cells []string, first cell) bool {
	return len(cells) == 1 && first.text == "" && first.column == 1
}

// A reader splits a file from its start into rows.
type reader struct{ *csv.Reader }

func newReader(data *io.SectionReader, separator rune) reader {
	text := transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), new(crlf.Normalize))
	r := csv.NewReader(transform.NewReader(io.NewSectionReader(data, 0, data.Size()), text))
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord, r.ReuseRecord = separator, separator != '\t', -1, true
	return reader{r}
}

// cell returns one of the last row's cells. One that the row lacks is empty, and lies at its last.
func (r reader) cell(cells []string, i int) (c cell) {
	line, column := r.FieldPos(min(i, len(cells)-1))
	if c.place = (place{int32(line), int32(column)}); i < len(cells) {
		c.text = cells[i]
	}
	return c
}

// An ending watches the first cell of each row for a last row of totals, which
// would pass for data where its label stands in a column that is not used.
type ending struct {
	last   cell
	totals int
}

func (e *ending) add(first cell) { e.last, e.totals = first, e.totals+count(isTotal(first.text)) }

func (e *ending) check(first *Column, rows int) error {
	if rows < 2 || e.totals > 1 || !isTotal(e.last.text) {
		return nil
	}
	return first.errorAt(e.last.place, rows-1, errors.New("the last row looks like totals; delete it, or give it another label if it is data"))
}

func isTotal(text string) bool {
	return strings.ContainsAny(text, "lL") && slices.Contains([]string{"total", "totals", "grand_total"}, Key(text))
}
