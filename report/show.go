// Package report presents a finished run: its tables for a terminal, a paper or
// another program, and the whole run as one HTML page with figures.
package report

import (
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
// round, cut long tables, and rearrange aggregate and compare tables.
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

// The most rows of one table that are shown to people.
const (
	terminalRows = 40
	documentRows = 2000
)

// Show prints the named table of the run in dir. Without a name, it lists the tables.
func Show(w io.Writer, dir, name string, format Format) error {
	run, err := results.Open(dir)
	if err != nil {
		return err
	}
	return printTable(w, run, name, format)
}

func printTable(w io.Writer, run *results.Folder, name string, format Format) error {
	source, err := sourceOf(run, name)
	if err != nil {
		return err
	}
	limit, layOut := terminalRows, func(sheets []sheet.Sheet) string { return sheet.Text(sheets, widthOf(w)) }
	switch format {
	case CSV:
		return writeCSV(w, source)
	case JSON:
		return writeJSON(w, source)
	case Markdown:
		limit, layOut = documentRows, sheet.Markdown
	case LaTeX:
		limit, layOut = documentRows, sheet.LaTeX
	}
	sheets, err := view(run, source, limit)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, layOut(sheets))
	return err
}

// view arranges a table for people, in sheets of at most limit rows.
func view(run *results.Folder, s source, limit int) ([]sheet.Sheet, error) {
	switch {
	case s.rows > 0 && s.table.IsMainOf(results.Aggregate):
		return aggregateView(run, s.table.Name, limit)
	case s.rows > 0 && s.table.IsMainOf(results.Compare):
		return compareView(run, s.table.Name, limit)
	case s.table.Kind == results.Sample && s.table.Output() == results.Posterior:
		fits, err := finished.Fits(run, s.table.Stage)
		if err != nil {
			return nil, err
		}
		return posteriorView(s.table.Name, fits, limit), nil
	}
	labels, err := finished.ReadLabels(run, s.table.Stage)
	if err != nil {
		return nil, err
	}
	return rowView(s, labels, limit)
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
