package datafile

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats/scalar"
)

// A summaryKind is what a row's label says of it.
type summaryKind int

const (
	noSummary summaryKind = iota
	// unlabelled is a row whose first cell is empty.
	unlabelled
	// minor labels, such as max, name groups too often to count without a sum or a mean beside them.
	minor
	average
	sum
)

// summaryKinds goes by a label's last word, so that Grand Total and North total are sums.
var summaryKinds = map[string]summaryKind{
	"total": sum, "totals": sum, "subtotal": sum, "sum": sum, "summe": sum, "gesamt": sum, "somme": sum, "suma": sum, "totale": sum, "totaal": sum,
	"average": average, "avg": average, "mean": average, "median": average, "mittelwert": average, "moyenne": average, "promedio": average,
	"count": minor, "n": minor, "min": minor, "max": minor, "sd": minor, "se": minor, "sem": minor, "std": minor, "stdev": minor, "deviation": minor, "variance": minor,
	"dev": minor, "stddev": minor, "var": minor, "error": minor, "minimum": minor, "maximum": minor, "range": minor,
}

// A suspect is a row whose label is missing, or is one that a summary has.
type suspect struct {
	place
	row   int
	kind  summaryKind
	label string
}

// A totalsWatch looks for rows that sum up others. They would pass for data
// wherever their labels stand in a column that is not used.
type totalsWatch struct{ suspects []suspect }

// add is told of each cell once its column has it. A label stands in the first column or, beside an empty cell, in the second.
func (w *totalsWatch) add(c *Column, next cell) {
	row := len(c.values) - 1
	if c.index > 1 || !math.IsNaN(c.values[row]) {
		return
	}
	label := strings.ToLower(clean(next.text))
	word := strings.TrimRight(label, ":.")
	kind := summaryKinds[word[strings.LastIndexAny(word, " -")+1:]]
	if c.index == 0 && label == "" {
		kind = unlabelled
	}
	switch last := len(w.suspects) - 1; {
	case kind == noSummary:
	case c.index == 0:
		w.suspects = append(w.suspects, suspect{next.place, row, kind, strings.Clone(label)})
	case last >= 0 && w.suspects[last].row == row && w.suspects[last].kind == unlabelled:
		w.suspects[last].kind, w.suspects[last].label = kind, strings.Clone(label)
	}
}

// totals returns the rows that look like summaries. Those are the suspects that close the table, if
// one is the only sum or average of its label, or is the first row without a label and holds the
// sum or mean of the rows above.
// Elsewhere, they are all the sums with a label of which one adds up its neighbours. A lone average
// counts too if it is the mean of the rows above, and so do the suspects that follow it at once.
func (w *totalsWatch) totals(columns []*Column) []suspect {
	rows := len(columns[0].values)
	body, end := len(w.suspects), rows
	for body > 0 && w.suspects[body-1].row == end-1 {
		body, end = body-1, end-1
	}
	if end == 0 || slices.ContainsFunc(columns, func(c *Column) bool { return len(c.values) != rows }) {
		return nil
	}
	counts, addsUp, from := map[string]int{}, map[string]bool{}, 0
	for _, s := range w.suspects {
		if counts[s.label]++; s.kind == sum {
			addsUp[s.label] = addsUp[s.label] || summarises(columns, s, from, s.row) || s.row == 0 && summarises(columns, s, 1, end)
			from = s.row + 1
		}
	}
	for i, s := range w.suspects {
		follows := i > 0 && w.suspects[i-1].row == s.row-1 && addsUp[w.suspects[i-1].label]
		if counts[s.label] == 1 && (follows && s.kind >= minor || s.kind == average && summarises(columns, s, 0, s.row)) {
			addsUp[s.label] = true
		}
	}
	isUnlabelled := func(s suspect) bool { return s.kind == unlabelled }
	firstUnlabelled := slices.IndexFunc(w.suspects, isUnlabelled)
	closes := slices.ContainsFunc(w.suspects[body:], func(s suspect) bool { return s.kind >= average && counts[s.label] == 1 }) ||
		firstUnlabelled >= body && summarises(columns, w.suspects[firstUnlabelled], 0, end)
	return slices.DeleteFunc(w.suspects, func(s suspect) bool { return !addsUp[s.label] && (!closes || s.row < end) })
}

// summarises reports whether, in some column, a row holds the sum of two or more rows from first up to
// end. Unless it is called a sum, their mean will do. Either may have been rounded to three digits.
func summarises(columns []*Column, s suspect, first, end int) bool {
	const rounding = 5e-3
	return end-first > 1 && slices.ContainsFunc(columns, func(c *Column) bool {
		x, total, varies := c.values[s.row], 0.0, false
		for _, y := range c.values[first:end] {
			if !math.IsNaN(y) {
				total, varies = total+y, varies || y != x
			}
		}
		return x != 0 && varies && (scalar.EqualWithinRel(x, total, rounding) || s.kind != sum && scalar.EqualWithinRel(x, total/float64(end-first), rounding))
	})
}
