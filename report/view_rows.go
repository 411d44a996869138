package report

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// rowView shows a table's first rows as they are stored. A variable that is a column has its label in the heading.
func rowView(s source, labels finished.Labels, limit int) ([]sheet.Sheet, error) {
	out := sheet.Sheet{Title: s.table.Name, Labels: len(s.table.Keys)}
	var targets []finished.Target
	for texts, err := range s.spell(spelling{func(x float64) string { return rounded(x, mostDigits) }, func(text string) string { return text }}) {
		if err != nil {
			return nil, err
		}
		if len(out.Rows) == limit {
			out.Notes = append(out.Notes, cutNote(limit, s.rows))
			break
		}
		out.Rows = append(out.Rows, cells(texts...))
		if len(labels) > 0 {
			targets = append(targets, finished.Target{Stage: texts[0], Case: texts[1]})
		}
	}
	targets = slices.Compact(targets)
	for _, field := range s.schema {
		heading := sheet.Column{Name: field.Name, Style: sheet.Words}
		if field.Type != table.TextType {
			heading = sheet.Column{Name: labels.Show(field.Name, targets...), Style: sheet.Numbers}
		}
		out.Columns = append(out.Columns, heading)
	}
	dropIfEmpty(&out, s.schema.Index(string(column.VariableLabel)))
	if s.rows == 0 {
		out.Notes = append(out.Notes, "The table has no rows.")
	}
	return []sheet.Sheet{out}, nil
}

// dropIfEmpty removes the column with this index, if there is one and no row has anything in it.
func dropIfEmpty(s *sheet.Sheet, index int) {
	if index < 0 || slices.ContainsFunc(s.Rows, func(row []sheet.Cell) bool { return row[index].Text != "" }) {
		return
	}
	if index < s.Labels {
		s.Labels--
	}
	s.Columns = slices.Delete(s.Columns, index, index+1)
	for i, row := range s.Rows {
		s.Rows[i] = slices.Delete(row, index, index+1)
	}
}

func wordColumns(names ...string) []sheet.Column {
	columns := make([]sheet.Column, len(names))
	for i, name := range names {
		columns[i] = sheet.Column{Name: name, Style: sheet.Words}
	}
	return columns
}

func cells(texts ...string) []sheet.Cell {
	row := make([]sheet.Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}
