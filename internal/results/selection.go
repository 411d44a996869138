package results

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Selection holds the values that a table's rows must have, by column. A row needs any one of a column's.
//
// A variable is selected by its name, its vector's name or its label, and a
// row of no variable is kept. In a table of draws, variables are columns.
type Selection map[string][]string

// A selector picks the rows of one table.
type selector struct {
	table   string
	columns table.Schema
	tests   []*columnTest
}

// A columnTest notes what it has seen, to tell a value that no row has.
type columnTest struct {
	table.Field
	wanted []string
	// seen says of each value so far whether it is wanted.
	seen  map[string]bool
	order []string
}

// Select returns the run with only the selected rows in one of its tables.
// A value that selects nothing is an error.
func (f *Folder) Select(name string, selection Selection) (*Folder, error) {
	t, err := f.Table(name)
	if err != nil || len(selection) == 0 {
		return f, err
	}
	s, err := newSelector(&t, selection)
	if err != nil {
		return nil, err
	}
	t.Parts = slices.Clone(t.Parts)
	for i, part := range t.Parts {
		t.Parts[i].Rows = 0
		part.read(filepath.Join(f.Dir, name), nil, nil, func(b table.Batch, unreadable error) bool {
			t.Parts[i].Rows, err = t.Parts[i].Rows+len(s.rows(b)), unreadable
			return err == nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, test := range s.tests {
		for _, value := range test.wanted {
			if _, seen := test.seen[value]; !seen {
				return nil, fmt.Errorf("no row of %s has the %s %q; %s", name, test.Name, value, spelling.Hint(value, test.order))
			}
		}
	}
	selected := *f
	selected.Tables, selected.selector = slices.Clone(f.Tables), s
	selected.Tables[slices.Index(f.TableNames(), name)] = t
	return &selected, nil
}

// newSelector also takes the variables that are not selected out of the columns of t.
func newSelector(t *Table, selection Selection) (*selector, error) {
	s, fields := &selector{table: t.Name}, slices.Concat(t.Keys, t.Columns)
	for _, name := range slices.Sorted(maps.Keys(selection)) {
		switch i := fields.Index(name); {
		case i >= 0:
			s.tests = append(s.tests, &columnTest{Field: fields[i], wanted: spellAlike(fields[i], selection[name]), seen: map[string]bool{}})
		case name == string(column.Variable) && fields.Index(string(column.Chain)) >= 0:
			if err := t.keepVariables(selection[name]); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("%s has no column %q; %s", t.Name, name, spelling.Hint(name, fieldNames(fields)))
		}
	}
	s.columns = slices.Concat(t.Keys, t.Columns)
	return s, nil
}

func fieldNames(fields table.Schema) []string {
	return grouping.Distinct(fields, func(f table.Field) string { return f.Name })
}

// VectorOf names the vector or matrix that a variable is an element of, or else the variable.
func VectorOf(variable string) string {
	name, _, _ := strings.Cut(variable, "[")
	return name
}

func (t *Table) keepVariables(wanted []string) error {
	is := func(f table.Field, variable string) bool { return f.Name == variable || VectorOf(f.Name) == variable }
	for _, variable := range wanted {
		if !slices.ContainsFunc(t.Columns, func(f table.Field) bool { return is(f, variable) }) {
			return fmt.Errorf("%s has no variable %q; %s", t.Name, variable, spelling.Hint(variable, fieldNames(t.Columns)))
		}
	}
	t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(f table.Field) bool {
		return f.Type == table.FloatType && !slices.ContainsFunc(wanted, func(variable string) bool { return is(f, variable) })
	})
	return nil
}

func spellNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// spellAlike gives the numbers that are wanted of a column of numbers their one spelling.
func spellAlike(f table.Field, wanted []string) []string {
	wanted = slices.Clone(wanted)
	for i, text := range wanted {
		if x, err := strconv.ParseFloat(text, 64); err == nil && f.Type != table.TextType {
			wanted[i] = spellNumber(x)
		}
	}
	return wanted
}

// rows lists the selected rows of a batch.
func (s *selector) rows(b table.Batch) (rows []int) {
	passes := make([]func(row int) bool, len(s.tests))
	for i, test := range s.tests {
		passes[i] = test.on(b)
	}
	for row := range b.Len() {
		all := true
		for _, pass := range passes {
			all = pass(row) && all
		}
		if all {
			rows = append(rows, row)
		}
	}
	return rows
}

func (c *columnTest) on(b table.Batch) func(row int) bool {
	texts, floats, ints, labels := table.Text(c.Name).Of(b), table.Float(c.Name).Of(b), table.Int(c.Name).Of(b), column.VariableLabel.Of(b)
	return func(row int) bool {
		switch {
		case floats != nil:
			return c.wants(spellNumber(floats[row]))
		case ints != nil:
			return c.wants(strconv.FormatInt(ints[row], 10))
		case c.Field != column.Variable.Field():
			return c.wants(texts[row])
		case texts[row] == "":
			return true
		}
		byName, byVector := c.wants(texts[row]), c.wants(VectorOf(texts[row]))
		return labels != nil && labels[row] != "" && c.wants(labels[row]) || byName || byVector
	}
}

func (c *columnTest) wants(value string) bool {
	// mostNoted bounds the values that are held for a hint.
	const mostNoted = 10_000
	wanted, seen := c.seen[value]
	if !seen {
		if wanted = slices.Contains(c.wanted, value); wanted || len(c.order) < mostNoted {
			c.seen[value], c.order = wanted, append(c.order, value)
		}
	}
	return wanted
}

// filter passes on the selected rows of whole batches.
func (s *selector) filter(yield func(table.Batch, error) bool) func(table.Batch, error) bool {
	return func(b table.Batch, err error) bool {
		if err != nil {
			return yield(b, err)
		}
		return yield(b.Take(s.columns, s.rows(b)))
	}
}
