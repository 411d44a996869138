// Package datafile reads users' data files as people save them. A column is held to
// be numbers or labels only when it is used, so what stands in the others does not
// matter. A table keeps its cells as numbers, and goes back to the file for the text
// of a column, which only labels and messages need.
package datafile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The limits of a data file.
const (
	MaxBytes   = 512 << 20
	MaxCells   = 50_000_000
	MaxColumns = 100_000
)

// ErrNoColumn is wrapped by the error for a name that no column has.
var ErrNoColumn = errors.New("no column")

// A Table is the contents of a data file. It has at least one row.
type Table struct {
	// Columns holds the columns that have a name, in the file's order.
	Columns []*Column

	path    string
	options Options
	header  place
	rows    int
	// A subset has the rows kept of a whole table, with which it shares its cells.
	whole *Table
	kept  []int32
	// separator sets off the cells of a text file.
	separator rune
	// skipped holds the lines of a text file on which rows of totals start.
	skipped map[int32]bool
	// scan gives use each cell of some columns, in the order of the rows.
	scan   func(data *io.SectionReader, columns []*Column, use func(*Column, cell)) error
	reopen func(use func(*io.SectionReader) error) error
}

// parse reads the table in data, to which reopen leads again later.
func parse(path string, options Options, data *io.SectionReader, reopen func(use func(*io.SectionReader) error) error) (*Table, error) {
	t := &Table{path: path, options: options, reopen: reopen}
	read := t.readDelimited
	switch {
	case startsWith(data, "PAR1\x15"):
		read = t.readParquet
	case startsWith(data, "PK\x03\x04"), startsWith(data, "\xd0\xcf\x11\xe0"), startsWith(data, "\x1f\x8b"):
		return nil, fmt.Errorf("%s is a workbook or an archive; save the data as CSV or Parquet", path)
	}
	if err := read(data); err != nil {
		return nil, err
	}
	if len(t.Columns) == 0 || len(t.Columns[0].values) == 0 {
		return nil, fmt.Errorf("%s has a header but no rows of data", path)
	}
	t.rows = len(t.Columns[0].values)
	t.Columns = slices.DeleteFunc(t.Columns, func(c *Column) bool { return c.Name == "" })
	return t, nil
}

func startsWith(data io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	n, _ := data.ReadAt(start, 0) // A fault shows again when the whole file is read.
	return string(start[:n]) == magic
}

// Rows is the number of rows of data, without the header and blank rows.
func (t *Table) Rows() int { return t.rows }

func bytesError(path string) error {
	return fmt.Errorf("%s holds more than the limit of %d MB; keep only the columns and rows in use", path, MaxBytes>>20)
}

// checkSize refuses a table that is past the limits.
func (t *Table) checkSize(rows, columns int) error {
	if columns > MaxColumns || rows > MaxCells/max(columns, 1) {
		return fmt.Errorf("%s is past the limit of %d columns or %d cells; keep only the columns and rows in use", t.path, MaxColumns, MaxCells)
	}
	return nil
}

// Column finds a column by its name as written or, failing that, by its Key.
// The error wraps ErrNoColumn unless several columns fit the name.
func (t *Table) Column(name string) (*Column, error) {
	switch found := t.fitting(name); len(found) {
	case 0:
		return nil, fmt.Errorf("%s: %w %q; the header names %s", t.at(t.header), ErrNoColumn, name, names(t.Columns))
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%s: %q fits several columns: %s; give each a name of its own", t.at(found[1].header), name, names(found))
	}
}

// Find is [Table.Column] with nil in place of an error.
func (t *Table) Find(name string) *Column {
	if found := t.fitting(name); len(found) == 1 {
		return found[0]
	}
	return nil
}

func (t *Table) fitting(name string) []*Column {
	found := t.filter(func(c *Column) bool { return c.Name == name })
	if key := Key(name); len(found) == 0 && key != "" {
		return t.filter(func(c *Column) bool { return c.key == key })
	}
	return found
}

func (t *Table) filter(keep func(*Column) bool) []*Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return !keep(c) })
}

// Key is a name without regard to letter case, spaces and punctuation: "Mom IQ"
// and "mom.iq" both give mom_iq, which a formula can spell.
func Key(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	return strings.ToLower(strings.Join(words, "_"))
}

// names lists the first few columns for a message.
func names(columns []*Column) string {
	const most = 20
	var quoted []string
	for _, c := range columns[:min(len(columns), most)] {
		quoted = append(quoted, quote(c.Name))
	}
	if len(columns) > most {
		quoted = append(quoted, strconv.Itoa(len(columns)-most)+" more")
	}
	return strings.Join(quoted, ", ")
}

// quote shows the start of a user's text in a message.
func quote(text string) string { return fmt.Sprintf("%.60q", text) }

// A place is a line and a column of a text file, from 1. A Parquet file has none.
type place struct{ line, column int32 }

// at gives the file, and any line and column.
func (t *Table) at(p place) string {
	if p.line == 0 {
		return t.path
	}
	return fmt.Sprintf("%s:%d:%d", t.path, p.line, p.column)
}
