package report

import (
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A source is a table to print: one of the run's, or the list of them.
type source struct {
	table   results.Table
	schema  table.Schema
	rows    int
	batches iter.Seq2[table.Batch, error]
	// limit, if not 0, ends the rows early.
	limit int
}

func sourceOf(run *results.Folder, name string) (source, error) {
	if name == "" {
		return listOfTables(run), nil
	}
	t, err := run.Table(name)
	return tableSource(run, t), err
}

func tableSource(run *results.Folder, t results.Table) source {
	return source{table: t, schema: slices.Concat(t.Keys, t.Columns), rows: t.Rows(), batches: run.Batches(t.Name)}
}

func listOfTables(run *results.Folder) source {
	schema := table.NewSchema(table.Text("table"), table.Text("stage"), table.Text("kind"), table.Int("rows"))
	return source{schema: schema, rows: len(run.Tables), batches: func(yield func(table.Batch, error) bool) {
		list := table.NewBuilder(schema)
		for _, t := range run.Tables {
			list.Row(t.Name, t.Stage, t.Kind, t.Rows())
		}
		yield(list.Batch())
	}}
}

// first keeps only so many rows, or all for 0.
func (s source) first(rows int) source {
	s.limit = rows
	return s
}

// A spelling says how a format writes values that are not null.
type spelling struct {
	float func(float64) string
	text  func(string) string
}

// spell streams the rows as text, with "" for null. It reuses the slice that it yields.
func (s source) spell(how spelling) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		cells, given := make([]string, len(s.schema)), 0
		columns := make([]func(row int) string, len(s.schema))
		for batch, err := range s.batches {
			if err != nil {
				yield(nil, err)
				return
			}
			for i, field := range s.schema {
				columns[i] = how.column(batch, field)
			}
			for row := range batch.Len() {
				for i, column := range columns {
					cells[i] = column(row)
				}
				if given++; !yield(cells, nil) || given == s.limit {
					return
				}
			}
		}
	}
}

func (how spelling) column(batch table.Batch, field table.Field) func(row int) string {
	switch field.Type {
	case table.FloatType:
		return spellEach(table.Float(field.Name).Of(batch), math.IsNaN, how.float)
	case table.IntType:
		return spellEach(table.Int(field.Name).Of(batch), func(n int64) bool { return n == table.NullInt }, func(n int64) string { return strconv.FormatInt(n, 10) })
	default:
		return spellEach(table.Text(field.Name).Of(batch), func(s string) bool { return s == "" }, how.text)
	}
}

// spellEach spells a run of equal values once: key columns are made of such runs.
func spellEach[T table.Scalar](values []T, null func(T) bool, spell func(T) string) func(row int) string {
	var text string
	return func(row int) string {
		switch v := values[row]; {
		case null(v):
			text = ""
		case row == 0 || v != values[row-1]:
			text = spell(v)
		}
		return text
	}
}
