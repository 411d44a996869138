package report

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/sheet"
)

// How many characters of a table fit across A4, and across a phone.
const printedWidth, phoneWidth = 118, 54

// A pageTable is a sheet in one piece, and in parts for where it is too wide.
type pageTable struct {
	htmlSheet
	Printed, Narrow []htmlSheet
}

func pageTables(sheets []sheet.Sheet) (tables []pageTable) {
	for _, s := range sheet.Printed(sheets) {
		t := pageTable{htmlSheet: htmlSheet{s}, Printed: partsOf(s, printedWidth)}
		// A table that would have many parts is better scrolled.
		const mostParts = 5
		if parts := partsOf(s, phoneWidth); len(parts) <= mostParts {
			t.Narrow = parts
		}
		tables = append(tables, t)
	}
	return tables
}

// partsOf returns nothing for a sheet that fits.
func partsOf(s sheet.Sheet, width int) (parts []htmlSheet) {
	if folded := sheet.Fold([]sheet.Sheet{s}, width); len(folded) > 1 {
		for _, part := range folded {
			parts = append(parts, htmlSheet{part})
		}
	}
	return parts
}

// An htmlSheet gives the template its rows as HTML has them.
type htmlSheet struct{ sheet.Sheet }

// An htmlCell spans one or more columns.
type htmlCell struct {
	Text, Class string
	Span        int
}

// An htmlRow has a name, which stands for all its labels on a narrow screen, and stays in view.
type htmlRow struct {
	Name  string
	Cells []htmlCell
}

var markClasses = map[sheet.Mark]string{sheet.Best: " best", sheet.Tied: " tied", sheet.Doubtful: " alert"}

// Short reports whether the sheet should be printed on one page.
func (s htmlSheet) Short() bool { return len(s.Rows) <= leadRows }

// Long reports whether the row's name may wrap.
func (r htmlRow) Long() bool { return len(r.Name) > 20 }

// Head returns the rows of headings.
func (s htmlSheet) Head() (rows []htmlRow) {
	header := s.Header()
	for i, spans := range header {
		cells := make([]htmlCell, len(spans))
		for j, span := range spans {
			if cells[j] = (htmlCell{span.Heading, string(s.Columns[span.First].Style), span.Len}); i < len(header)-1 {
				cells[j].Class = "group"
			}
		}
		rows = append(rows, s.row(cells))
	}
	return rows
}

// Body returns the other rows.
func (s htmlSheet) Body() (rows []htmlRow) {
	// Words of more characters than this may wrap.
	const longWords = 40
	for _, row := range s.Rows {
		cells := make([]htmlCell, len(row))
		for i, c := range row {
			cells[i] = htmlCell{c.Text, string(s.Columns[i].Style) + markClasses[c.Mark], 1}
			if c.Strong && c.Mark == "" {
				cells[i].Class += " alert"
			}
			if len(c.Text) > longWords {
				cells[i].Class += " long"
			}
		}
		rows = append(rows, s.row(cells))
	}
	return rows
}

func (s htmlSheet) row(cells []htmlCell) htmlRow {
	var labels []string
	for i := range cells[:s.Labels] {
		cells[i].Class, labels = cells[i].Class+" label", append(labels, cells[i].Text)
	}
	return htmlRow{strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), " · "), cells}
}
