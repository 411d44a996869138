// Package report presents a finished run: its tables for a terminal, a paper or
// another program, and the whole run as one HTML page with figures.
package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A Format is a way to print a table. A *Format can serve as a command's flag.
type Format string

// CSV and JSON give every row in full. The other formats are for people: they
// round, cut long tables, and rearrange aggregate, compare and posterior tables.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
)

// Formats lists every format.
var Formats = []Format{Table, CSV, JSON, Markdown, LaTeX}

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (*Format) Type() string { return "format" }

// Set takes the format with this name, in any letter case.
func (f *Format) Set(name string) error {
	format := Format(strings.ToLower(name))
	if !slices.Contains(Formats, format) {
		return fmt.Errorf("the formats are %v", Formats)
	}
	*f = format
	return nil
}

// The most rows of one table that are shown to people, unless they ask for more.
const (
	terminalRows = 40
	documentRows = 2000
)

// Options say how to print a table.
type Options struct {
	// Format is Table by default.
	Format Format
	// Rows, if not 0, replaces the format's limit.
	Rows int
}

// Show prints the named table of a run. Without a name, it lists the tables.
func Show(w io.Writer, run *results.Folder, name string, options Options) error {
	source, err := sourceOf(run, name)
	if err != nil {
		return err
	}
	v := viewer{run: run, rows: cmp.Or(options.Rows, documentRows)}
	var layOut func([]sheet.Sheet) string
	switch options.Format {
	case CSV:
		return writeCSV(w, source.first(options.Rows))
	case JSON:
		return writeJSON(w, source.first(options.Rows))
	case Markdown:
		layOut = sheet.Markdown
	case LaTeX:
		layOut, v.caseColumns = sheet.LaTeX, true
	default:
		v.rows, layOut = cmp.Or(options.Rows, terminalRows), func(sheets []sheet.Sheet) string { return sheet.Text(sheets, widthOf(w)) }
	}
	sheets, err := v.view(source)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, layOut(sheets))
	return err
}

// A viewer arranges a run's tables for people.
type viewer struct {
	run *results.Folder
	// rows is the most that a sheet may have.
	rows int
	// caseColumns gives each case value a column, in place of the case's label.
	caseColumns bool
	// brief leaves out what keeps a table from fitting a page in one piece.
	brief bool
	// podiums, if not nil, keeps that of each stage.
	podiums map[string]podium
}

func (v viewer) view(s source) ([]sheet.Sheet, error) {
	switch {
	case s.rows > 0 && s.table.IsMainOf(results.Aggregate):
		return v.aggregate(s.table.Name)
	case s.rows > 0 && s.table.IsMainOf(results.Compare):
		return v.compare(s.table.Name)
	case s.table.Kind == results.Sample && s.table.Output() == results.Posterior:
		fits, err := finished.Fits(v.run, s.table.Stage)
		if err != nil {
			return nil, err
		}
		if v.brief {
			return posteriorSheets(s.table.Name, fits, v.rows), nil
		}
		return posteriorView(s.table.Name, fits, v.rows), nil
	}
	labels, err := finished.ReadLabels(v.run, s.table.Stage)
	if err != nil {
		return nil, err
	}
	return rowView(s, labels, v.rows)
}

// widthOf is the width of a terminal, or else of a wide editor.
func widthOf(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 160
}
