package report

import (
	"fmt"

	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/table"
)

// rowView shows a table's first rows as they are stored.
func rowView(s source, limit int) ([]sheet.Sheet, error) {
	out := sheet.Sheet{Title: s.table.Name, Labels: len(s.table.Keys)}
	for _, field := range s.schema {
		style := sheet.Numbers
		if field.Type == table.TextType {
			style = sheet.Words
		}
		out.Columns = append(out.Columns, sheet.Column{Name: field.Name, Style: style})
	}
	for texts, err := range s.spell(spelling{func(x float64) string { return rounded(x, mostDigits) }, func(text string) string { return text }}) {
		if err != nil {
			return nil, err
		}
		if len(out.Rows) == limit {
			out.Notes = append(out.Notes, cutNote(limit, s.rows))
			break
		}
		out.Rows = append(out.Rows, cells(texts...))
	}
	if s.rows == 0 {
		out.Notes = append(out.Notes, "The table has no rows.")
	}
	return []sheet.Sheet{out}, nil
}

func cells(texts ...string) []sheet.Cell {
	row := make([]sheet.Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

func cutNote(shown, all int) string {
	return fmt.Sprintf("Only %d of %d rows are shown; runner show with --format csv prints them all.", shown, all)
}
