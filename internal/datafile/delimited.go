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
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// noSeparator is that of a text file with one column, and of Parquet.
const noSeparator = -1

// readDelimited reads text whose cells are set off by commas, semicolons or tabs.
func (t *Table) readDelimited(data *io.SectionReader) error {
	l := findLayout(data, t.options)
	if err := t.checkHeader(l); err != nil {
		return err
	}
	names := l.header.cells
	if t.header, t.separator = l.header.places[0], l.separator; len(names) == 1 {
		t.separator = noSeparator
	}
	for i, name := range names {
		t.addColumn(cell{name, l.header.places[i]}, i, min(l.likelyRows, int(min(data.Size(), MaxCells))/len(names)))
	}
	t.scan = delimited{t, l.separator, names}.scan
	var watch totalsWatch
	err := t.scan(data, t.Columns, func(c *Column, next cell) {
		c.add(next)
		if t.options.Totals != "keep" && t.skipped == nil {
			watch.add(c, next)
		}
	})
	switch totals := watch.totals(t.Columns); {
	case err != nil || len(totals) == 0:
		return err
	case t.options.Totals != "skip":
		return t.Columns[0].errorAt(totals[0].place, totals[0].row, fmt.Errorf("this row looks like totals or averages; delete it, or set %s to leave such rows out or %s if they are data",
			advice("totals", "skip"), advice("totals", "keep")))
	default:
		t.Columns, t.skipped = nil, map[int32]bool{}
		for _, total := range totals {
			t.skipped[total.line] = true
		}
		return t.readDelimited(data)
	}
}

func (t *Table) checkHeader(l layout) error {
	if len(l.header.cells) == 0 && t.options.Header > 0 {
		return fmt.Errorf("%s:%d: no row starts on this line; give the line of the header in `read`", t.path, t.options.Header)
	} else if len(l.header.cells) == 0 {
		return fmt.Errorf("%s is empty; it needs a header and rows of data", t.path)
	}
	header := l.header.places[0]
	if !slices.ContainsFunc(l.header.cells, isWord) && t.options.Header == 0 {
		return fmt.Errorf("%s: numbers stand where the header should; add a row above them that names every column", t.at(header))
	}
	if earlier, found := l.earlierTable(); found {
		return fmt.Errorf("%s: a table starts here, above the header on line %d; put all rows under one header, or set %s to skip all above that line",
			t.at(earlier), header.line, advice("header", header.line))
	}
	return t.checkSize(1, len(l.header.cells))
}

// A delimited is the text file of a table.
type delimited struct {
	*Table
	comma rune
	names []string
}

func (d delimited) scan(data *io.SectionReader, columns []*Column, use func(*Column, cell)) error {
	reader := newReader(data, d.comma, d.options)
	for rows := 0; ; {
		cells, err := reader.Read()
		switch syntax, malformed := errors.AsType[*csv.ParseError](err); {
		case malformed && syntax.Line < int(d.header.line):
			continue
		case malformed:
			return fmt.Errorf(`%s:%d:%d: %w in the row from line %d; put the whole cell in quotes and write "" for a quote inside it, or set %s if no cell is in quotes`,
				d.path, syntax.Line, syntax.Column, syntax.Err, syntax.StartLine, advice("quotes", "text"))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", d.path, err)
		}
		start := reader.cell(cells, 0)
		if start.line <= d.header.line || d.skipped[start.line] || extent(cells) == 0 && !isQuotedGap(cells, start) {
			continue
		}
		rows++
		if err := d.checkRow(reader, cells, rows); err != nil {
			return err
		}
		for _, c := range columns {
			use(c, reader.cell(cells, c.index))
		}
	}
}

// checkRow looks at the last row that the reader gave, which has the given number.
func (d delimited) checkRow(r reader, cells []string, number int) error {
	width := len(d.names)
	if n := extent(cells); n > width {
		return fmt.Errorf("%s: row %d has %d cells, but the header on line %d has %d; name every column, and put a cell that holds %q in quotes",
			d.at(r.cell(cells, width).place), number, n, d.header.line, width, d.comma)
	}
	if width > 1 && slices.Equal(cells, d.names) {
		return fmt.Errorf("%s: row %d repeats the header; delete it", d.at(r.cell(cells, 0).place), number)
	}
	if i := d.strayQuote(cells); i >= 0 {
		return fmt.Errorf("%s: row %d: this quote joins what may be separate rows or cells; set %s if it is a ditto or inch mark, or %s if it starts a cell",
			d.at(r.cell(cells, i).place), number, advice("quotes", "text"), advice("quotes", "enclose"))
	}
	return d.checkSize(number, width)
}

// strayQuote returns the index of a cell whose quotes may just as well be text, or -1.
// Either each of the row's lines would be a whole row, or both quotes stand alone in a cell.
func (d delimited) strayQuote(cells []string) int {
	broken := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") })
	if d.options.Quotes != "" || broken < 0 && len(cells) >= len(d.names) {
		return -1
	}
	comma := string(d.comma)
	isPart := func(line string) bool { return line != "" && strings.Count(line, comma) != len(d.names)-1 }
	if broken >= 0 && !slices.ContainsFunc(strings.Split(strings.Join(cells, comma), "\n"), isPart) {
		return broken
	}
	return slices.IndexFunc(cells, func(cell string) bool {
		if cell = strings.Trim(cell, " "); cell == "" {
			return false
		}
		ends := cell[:1] + cell[len(cell)-1:]
		return ends != "\n\n" && strings.Trim(ends, comma+"\n") == ""
	})
}

// isQuotedGap reports whether a row is "", which is how a file with one column
// tells a missing value from a blank line. The cell of a line of spaces starts after them.
func isQuotedGap(cells []string, first cell) bool {
	return len(cells) == 1 && first.text == "" && first.column == 1
}

// A reader splits a file from its start into rows.
type reader struct {
	*csv.Reader
	// hidesQuotes is set where quotes are text. The library always heeds them, so it is given NULs in their place.
	hidesQuotes   bool
	skipsComments bool
}

func newReader(data *io.SectionReader, separator rune, options Options) reader {
	text := transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), new(crlf.Normalize))
	hidesQuotes := options.Quotes == "text"
	if hidesQuotes {
		text = transform.Chain(text, runes.Map(func(r rune) rune {
			if r == '"' {
				return 0
			}
			return r
		}))
	}
	r := csv.NewReader(transform.NewReader(io.NewSectionReader(data, 0, data.Size()), text))
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord, r.ReuseRecord = separator, separator != '\t', -1, true
	return reader{r, hidesQuotes, options.Comments == "skip"}
}

// Read returns the next row's cells, which the call after it overwrites.
func (r reader) Read() ([]string, error) {
	cells, err := r.Reader.Read()
	// The library's own comments would take in a row that starts with #N/A.
	for r.skipsComments && len(cells) > 0 && (cells[0] == "#" || strings.HasPrefix(cells[0], "# ")) {
		cells, err = r.Reader.Read()
	}
	if r.hidesQuotes {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, "\x00", `"`)
		}
	}
	return cells, err
}

// cell returns one of the last row's cells. One that the row lacks is empty, and lies at its last.
func (r reader) cell(cells []string, i int) (c cell) {
	line, column := r.FieldPos(min(i, len(cells)-1))
	if c.place = (place{int32(line), int32(column)}); i < len(cells) {
		c.text = cells[i]
	}
	return c
}
