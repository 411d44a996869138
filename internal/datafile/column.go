package datafile

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Column is one named column of a Table. Rows are counted from 0 in calls
// and from 1 in messages. Its methods are safe for concurrent use.
type Column struct {
	// Name is as the header has it, without the spaces around it.
	Name string

	table *Table
	key   string
	// index counts the columns before this one in the file.
	index  int
	header place
	// values holds each cell as a number, or NaN.
	values []float64
	// marks are the decimal marks that cells show beyond doubt, and doubtful those that may set off thousands.
	marks, doubtful marks
	// stated is the decimal mark that the options or a Parquet type give, if any.
	stated marks
	// hasWhole is set if a number has no mark.
	hasWhole bool
	// isTime is set for a Parquet column of dates, times or durations.
	isTime       bool
	decimalMarks func() marks
	cells        func() ([]cell, error)
	numbers      func() ([]float64, error)
}

// A cell is the text in one row of a column, and where it starts.
type cell struct {
	text string
	place
}

// addColumn makes room for about so many rows.
func (t *Table) addColumn(name cell, index, rows int) *Column {
	c := &Column{Name: clean(name.text), table: t, key: Key(clean(name.text)), index: index, header: name.place, values: make([]float64, 0, rows)}
	c.stated = marksByName[t.options.Decimal]
	c.decimalMarks, c.cells, c.numbers = sync.OnceValue(c.findDecimalMarks), sync.OnceValues(c.readCells), sync.OnceValues(c.checkNumbers)
	t.Columns = append(t.Columns, c)
	return c
}

// readCells returns a cell for each row. After an error they are empty.
func (c *Column) readCells() ([]cell, error) {
	t := c.table
	cells := make([]cell, 0, t.rows)
	err := t.reopen(func(data *io.SectionReader) error {
		return t.scan(data, []*Column{c}, func(_ *Column, next cell) {
			cells = append(cells, cell{strings.Clone(clean(next.text)), next.place})
		})
	})
	if err != nil || len(cells) != t.rows {
		return make([]cell, t.rows), cmp.Or(err, changedError(t.path))
	}
	return cells, nil
}

// clean drops what a reader of the file cannot see: blanks around the text, and
// the difference between the two ways to store an accent.
func clean(cell string) string {
	return norm.NFC.String(strings.TrimFunc(cell, func(r rune) bool {
		return r <= ' ' || r >= utf8.RuneSelf && unicode.In(r, unicode.White_Space, unicode.Cf)
	}))
}

// Text is the cell in the given row, without the spaces around it. It may be empty.
func (c *Column) Text(row int) string {
	cells, _ := c.cells() // Errorf tells of the error.
	return cells[c.table.FileRow(row)].text
}

// gapWords are what R, pandas, SAS, databases and spreadsheets write where a value is
// missing, and the ditto mark. None and - are not among them, because they often name a group.
var gapWords = strings.Fields(`NA N/A n/a <NA> NaN nan NaT NULL null \N . ? " #N/A #NV #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!`)

// IsGap reports whether the cell in the given row is empty, or a word for a missing value such as NA.
func (c *Column) IsGap(row int) bool {
	text := c.Text(row)
	return text == "" || c.table.options.NA != "label" && slices.Contains(gapWords, text)
}

// Texts returns every cell as a label, such as the name of a group. A gap is an error.
func (c *Column) Texts() ([]string, error) {
	texts := make([]string, c.table.rows)
	for row := range texts {
		texts[row] = c.Text(row)
		if texts[row] == "" {
			return nil, c.emptyError(row)
		} else if c.IsGap(row) {
			return nil, c.Errorf(row, "%s marks a gap; fill it in or delete the row, or set %s if it names a group", quote(texts[row]), advice("na", "label"))
		}
		// Letters that could not be decoded would make different labels equal.
		if strings.ContainsRune(texts[row], utf8.RuneError) {
			return nil, c.Errorf(row, "%s is not in UTF-8; save the file as CSV UTF-8", quote(texts[row]))
		}
	}
	return texts, nil
}

// Labels returns Texts that sort the rows into groups. It refuses two spellings
// of one label, such as Female and female, which would split a group.
func (c *Column) Labels() ([]string, error) {
	labels, err := c.Texts()
	seen, spellings := map[string]bool{}, map[string]string{}
	for row, label := range labels {
		if seen[label] {
			continue
		}
		plain := strings.ToLower(strings.TrimRight(strings.Join(strings.Fields(norm.NFKC.String(label)), " "), "."))
		if other, found := spellings[plain]; found {
			return nil, c.Errorf(row, "%s looks like another spelling of %s; write them alike, or give different groups names that differ in more than letter case", quote(label), quote(other))
		}
		seen[label], spellings[plain] = true, label
	}
	return labels, err
}

// Errorf blames the cell in the given row.
func (c *Column) Errorf(row int, format string, args ...any) error {
	cells, err := c.cells()
	row = c.table.FileRow(row)
	return cmp.Or(err, c.errorAt(cells[row].place, row, fmt.Errorf(format, args...)))
}

func (c *Column) errorAt(p place, row int, err error) error {
	return fmt.Errorf("%s: row %d, column %s: %w", c.table.at(p), row+1, quote(c.Name), err)
}

func (c *Column) emptyError(row int) error {
	return c.Errorf(row, "the cell is empty; fill it in or delete the row")
}
