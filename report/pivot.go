package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A pivot arranges estimates in rows and in groups of columns.
type pivot struct {
	viewer
	// columns gives the columns of one group, and fill their cells.
	columns func(group string) []sheet.Column
	fill    func(finished.Estimate) []sheet.Cell
}

// A line is what the estimates of one contest share.
type line struct {
	target    finished.Target
	variable  string
	iteration int64
}

// ofSamplers puts the samplers across, unless they are many and the lines few, as in a sweep of a setting.
func (p pivot) ofSamplers(title string, rows []finished.Estimate, best podium) (s sheet.Sheet) {
	const fewSamplers = 6
	samplers, lines := grouping.Distinct(rows, finished.SamplerOf), grouping.By(rows, lineOf(rows))
	if len(samplers) > max(fewSamplers, len(lines)) {
		s = p.samplersDown(title, rows, lines, best)
	} else {
		s = p.linesDown(title, rows, finished.SamplerOf)
	}
	s.Key = best.key(rows[0].Quantity.Metric)
	return s
}

// linesDown has a row for each line. The function across names the group of columns that an estimate goes to.
func (p pivot) linesDown(title string, rows []finished.Estimate, across func(finished.Estimate) string) sheet.Sheet {
	lines := grouping.By(rows, lineOf(rows))
	labels := labelsOf(rows, lines)
	if p.caseColumns {
		labels = withCaseValues(labels, p.run, rows)
	}
	var shown [][]finished.Estimate
	for _, l := range mostTelling(lines, p.rows) {
		shown = append(shown, l.Items)
	}
	return p.sheet(title, labels, shown, len(lines), grouping.Distinct(rows, across), across)
}

// samplersDown has a row for each sampler. The best and their ties are the last to be left out.
func (p pivot) samplersDown(title string, rows []finished.Estimate, lines []grouping.Group[line, finished.Estimate], best podium) sheet.Sheet {
	labels := labelsOf(rows, lines)
	across := func(e finished.Estimate) string {
		var words []string
		for _, l := range labels {
			words = append(words, l.of(e))
		}
		return strings.Join(words, " ")
	}
	var kept []finished.Estimate
	for _, l := range mostTelling(lines, p.rows) {
		kept = append(kept, l.Items...)
	}
	var samplers [][]finished.Estimate
	for _, sampler := range grouping.By(kept, finished.SamplerOf) {
		samplers = append(samplers, sampler.Items)
	}
	shown := keepFirst(samplers, p.rows, func(estimates []finished.Estimate) (rank int) {
		for _, e := range estimates {
			rank = min(rank, rankIf(best.standings[e.Key].Best, -2), rankIf(best.standings[e.Key].Tied, -1))
		}
		return rank
	})
	s := p.sheet(title, []label{{"sampler", finished.SamplerOf}}, shown, len(samplers), grouping.Distinct(kept, across), across)
	if len(lines) > p.rows {
		s.Notes = append(s.Notes, fmt.Sprintf("Only %d of %d columns are shown.", p.rows, len(lines)))
	}
	return s
}

// sheet lays out some of all the rows, each from its estimates.
func (p pivot) sheet(title string, labels []label, rows [][]finished.Estimate, all int, groups []string, across func(finished.Estimate) string) sheet.Sheet {
	s := sheet.Sheet{Title: title, Labels: len(labels)}
	for _, l := range labels {
		s.Columns = append(s.Columns, sheet.Column{Name: l.name, Style: sheet.Words})
	}
	first := map[string]int{}
	for _, group := range groups {
		first[group] = len(s.Columns)
		s.Columns = append(s.Columns, p.columns(group)...)
	}
	if len(rows) < all {
		s.Notes = append(s.Notes, cutNote(len(rows), all))
	}
	for _, estimates := range rows {
		row := make([]sheet.Cell, len(s.Columns))
		for i, label := range labels {
			row[i].Text = label.of(estimates[0])
		}
		for _, e := range estimates {
			copy(row[first[across(e)]:], p.fill(e))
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

// mostTelling keeps n lines in their order: first those that differ from their
// reference, then the first line of each target, then the second, and so on.
func mostTelling(lines []grouping.Group[line, finished.Estimate], n int) []grouping.Group[line, finished.Estimate] {
	seen := map[finished.Target]int{}
	return keepFirst(lines, n, func(l grouping.Group[line, finished.Estimate]) int {
		seen[l.Key.target]++
		return rankIf(!slices.ContainsFunc(l.Items, finished.Estimate.Differs), seen[l.Key.target])
	})
}
