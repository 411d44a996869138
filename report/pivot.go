package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A pivot arranges estimates with targets down and something else across.
type pivot struct {
	// across names the group of columns that an estimate goes to.
	across func(finished.Estimate) string
	// columns gives the columns of one group, and fill their cells.
	columns func(group string) []sheet.Column
	fill    func(finished.Estimate) []sheet.Cell
	limit   int
}

// A line is what the estimates in one row of a pivot share.
type line struct {
	target    finished.Target
	variable  string
	iteration int64
}

func (p pivot) sheet(title string, rows []finished.Estimate) sheet.Sheet {
	lines := grouping.By(rows, lineOf(rows))
	s := sheet.Sheet{Title: title}
	labels := labelsOf(rows, lines)
	for _, l := range labels {
		s.Columns = append(s.Columns, sheet.Column{Name: l.name, Style: sheet.Words})
	}
	s.Labels = len(labels)
	first := map[string]int{}
	for _, group := range grouping.Distinct(rows, p.across) {
		first[group] = len(s.Columns)
		s.Columns = append(s.Columns, p.columns(group)...)
	}
	if len(lines) > p.limit {
		s.Notes = append(s.Notes, cutNote(p.limit, len(lines)))
		lines = mostTelling(lines, p.limit)
	}
	for _, l := range lines {
		row := make([]sheet.Cell, len(s.Columns))
		for i, label := range labels {
			row[i].Text = label.of(l.Key)
		}
		for _, e := range l.Items {
			copy(row[first[p.across(e)]:], p.fill(e))
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

// lineOf tells iterations apart only if some cell has several.
func lineOf(rows []finished.Estimate) func(finished.Estimate) line {
	series := grouping.Distinct(rows, func(e finished.Estimate) finished.Key { return finished.Key{Cell: e.Cell, Quantity: e.Quantity} })
	return func(e finished.Estimate) line {
		if len(series) == len(rows) {
			e.Iteration = 0
		}
		return line{e.Target, e.Quantity.Variable, e.Iteration}
	}
}

// A label is a column that names rows.
type label struct {
	name string
	of   func(line) string
}

func labelsOf(rows []finished.Estimate, lines []grouping.Group[line, finished.Estimate]) []label {
	targets := grouping.Distinct(rows, finished.TargetOf)
	variables := len(grouping.Distinct(rows, finished.VariableOf)) > 1
	var labels []label
	if name := finished.Namer(targets); len(targets) > 1 || !variables {
		labels = append(labels, label{"target", func(l line) string { return name(l.target) }})
	}
	if variables {
		labels = append(labels, label{"variable", func(l line) string { return l.variable }})
	}
	if lines[0].Key.iteration != 0 {
		labels = append(labels, label{"iteration", func(l line) string { return strconv.FormatInt(l.iteration, 10) }})
	}
	return labels
}

// mostTelling keeps n lines in their order: first those that differ from their
// reference, then the first line of each target, then the second, and so on.
func mostTelling(lines []grouping.Group[line, finished.Estimate], n int) []grouping.Group[line, finished.Estimate] {
	seen := map[finished.Target]int{}
	return keepFirst(lines, n, func(l grouping.Group[line, finished.Estimate]) int {
		seen[l.Key.target]++
		return rankIf(!slices.ContainsFunc(l.Items, finished.Estimate.Differs), seen[l.Key.target])
	})
}

// meanColumns hold a mean and its error.
func meanColumns(group, name string) []sheet.Column {
	return []sheet.Column{{Group: group, Name: name, Style: sheet.Numbers}, {Group: group, Style: sheet.Errors}}
}

// justMeans are the columns of a group that has nothing but means.
func justMeans(group string) []sheet.Column { return meanColumns("", group) }

func meanCells(e finished.Estimate, s scale) []sheet.Cell {
	return cells(withError(s.of(e.Mean), s.of(e.MCSE), s.of(e.Mean)))
}

// replicateNotes say what the means rest on.
func replicateNotes(rows []finished.Estimate) []string {
	fewest, most := int64(0), int64(0)
	failed := map[finished.Cell]int64{}
	for _, e := range rows {
		if e.Replicates > 0 && (fewest == 0 || e.Replicates < fewest) {
			fewest = e.Replicates
		}
		most = max(most, e.Replicates)
		if e.Failed > 0 {
			failed[e.Cell] = max(failed[e.Cell], e.Failed)
		}
	}
	var notes []string
	switch {
	case most == 1:
		notes = append(notes, "Each value is from one replicate, so it has no Monte Carlo error.")
	case fewest < most:
		notes = append(notes, fmt.Sprintf("Mean ± Monte Carlo standard error, over %d to %d replicates.", fewest, most))
	case most > 1:
		notes = append(notes, fmt.Sprintf("Mean ± Monte Carlo standard error, over %d replicates.", most))
	}
	var total int64
	for _, n := range failed {
		total += n
	}
	if total > 0 {
		notes = append(notes, fmt.Sprintf("Failed replicates are left out of the means: %d in all, in %d of the cells.", total, len(failed)))
	}
	return notes
}
