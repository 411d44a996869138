package datafile

import (
	"fmt"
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

	table  *Table
	key    string
	header span
	cells  []span
	// marks gives the decimal marks that the column's cells show beyond doubt.
	marks   func() marks
	numbers func() ([]float64, error)
}

func (t *Table) addColumn(name string, header span) *Column {
	c := &Column{Name: clean(name), table: t, key: Key(clean(name)), header: header}
	c.marks, c.numbers = sync.OnceValue(c.findMarks), sync.OnceValues(c.readNumbers)
	t.Columns = append(t.Columns, c)
	return c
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
	cell := c.table.text[c.cells[row].start:c.cells[row].end]
	if c.table.delimited {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	return clean(cell)
}

// Texts returns every cell as a label, such as the name of a group. An empty cell is an error.
func (c *Column) Texts() ([]string, error) {
	texts := make([]string, c.table.rows)
	for row := range texts {
		texts[row] = c.Text(row)
		if texts[row] == "" {
			return nil, c.emptyError(row)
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

// Numbers returns every cell as a Number. With an error, it returns the numbers above
// the cell to blame. Callers share the result, and must not change it.
func (c *Column) Numbers() ([]float64, error) { return c.numbers() }

func (c *Column) readNumbers() (numbers []float64, err error) {
	numbers = make([]float64, c.table.rows)
	for row := range numbers {
		if numbers[row], err = c.Number(row); err != nil {
			return numbers[:row], err
		}
	}
	return numbers, nil
}

// Errorf blames the cell in the given row.
func (c *Column) Errorf(row int, format string, args ...any) error {
	return fmt.Errorf("%s: row %d, column %s: %w", c.table.at(c.cells[row]), row+1, quote(c.Name), fmt.Errorf(format, args...))
}

func (c *Column) emptyError(row int) error {
	return c.Errorf(row, "the cell is empty; fill it in or delete the row")
}
