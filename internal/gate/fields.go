package gate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
)

// A field is one column of a list.
type field[T any] struct {
	name  string
	style sheet.Style
	text  func(T) string
}

// labels reports whether the field helps to name a row.
func (f field[T]) labels() bool {
	isKey := slices.ContainsFunc(keyFields, func(key field[Finding]) bool { return key.name == f.name })
	return isKey || slices.Contains([]string{"run", "folder", "stage", "setting"}, f.name)
}

var keyFields = []field[Finding]{
	{"table", sheet.Words, func(f Finding) string { return f.Table }},
	{"target", sheet.Words, func(f Finding) string { return f.Target }},
	{"case", sheet.Words, func(f Finding) string { return f.Case }},
	{"sampler", sheet.Words, func(f Finding) string { return f.Sampler }},
	{"metric", sheet.Words, func(f Finding) string { return f.Metric }},
	{"variable", sheet.Words, func(f Finding) string { return column.Labelled(f.Variable, f.Label) }},
	{"iteration", sheet.Numbers, func(f Finding) string {
		if f.Iteration == 0 {
			return ""
		}
		return strconv.FormatInt(f.Iteration, 10)
	}},
}

var resultFields = []field[Finding]{
	{"baseline", sheet.Numbers, func(f Finding) string { return finite("%.4g", f.Baseline) }},
	{"candidate", sheet.Numbers, func(f Finding) string { return finite("%.4g", f.Candidate) }},
	{"change", sheet.Numbers, func(f Finding) string { return percent("+", f.Change) }},
	{"detectable", sheet.Numbers, func(f Finding) string { return percent("", f.Detectable) }},
	{"verdict", sheet.Words, func(f Finding) string { return string(f.Verdict) }},
	{"detail", sheet.Words, func(f Finding) string { return f.Detail }},
}

func list(title string, findings []Finding) sheet.Sheet {
	s := tabulate(title, findings, slices.Concat(keyFields, resultFields))
	verdict := slices.IndexFunc(s.Columns, func(c sheet.Column) bool { return c.Name == "verdict" })
	for i, row := range s.Rows {
		row[verdict].Strong = findings[i].Verdict.Fails()
	}
	if len(findings) > mostRows {
		s.Notes = append(s.Notes, "--junit lists them all.")
	}
	return s
}

// tabulate has a row for each of the first items, and the columns that one of those fills.
func tabulate[T any](title string, items []T, fields []field[T]) sheet.Sheet {
	s := sheet.Sheet{Title: title}
	if len(items) > mostRows {
		s.Notes, items = []string{fmt.Sprintf("And %d more.", len(items)-mostRows)}, items[:mostRows]
	}
	s.Rows = make([][]sheet.Cell, len(items))
	for _, field := range fields {
		if !slices.ContainsFunc(items, func(item T) bool { return field.text(item) != "" }) {
			continue
		}
		if field.labels() && s.Labels == len(s.Columns) {
			s.Labels++
		}
		s.Columns = append(s.Columns, sheet.Column{Name: field.name, Style: field.style})
		for i, item := range items {
			s.Rows[i] = append(s.Rows[i], sheet.Cell{Text: field.text(item)})
		}
	}
	return s
}

func finite(format string, x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return ""
	}
	return fmt.Sprintf(format, x)
}

// percent gives two digits or more, with the flags of a format.
func percent(flags string, share float64) string {
	if math.Abs(share) < 0.1 {
		return finite("%"+flags+".2g%%", 100*share)
	}
	return finite("%"+flags+".0f%%", 100*share)
}
