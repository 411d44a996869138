package formula

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// A dataLine is a line about data, compiled row by row and not summed.
type dataLine struct {
	line
	logDensity
	// place counts the lines from 1.
	place int
	// left is the value left of the ~, or nil if there is none or it depends on a parameter.
	left *graph.Node
}

// A rowUse says what the rows of a line are good for.
type rowUse struct {
	// scored is set if they are observations, and drawable if the line can draw others in their place.
	scored, drawable bool
}

// useOf judges a compiled line. A single bare term that reads data is more likely a prior than an observation.
func (c *compiler) useOf(l line, s logDensity, observed bool) rowUse {
	if !observed || l.law == nil && (s.rows == 1 || isCondition(l.value)) {
		return rowUse{}
	}
	// A line whose rows are not the file's, and that takes only summaries such as mean(y) from it, is a prior too.
	if s.rows != c.rows && (l.law == nil || s.left != nil && s.left.Level == graph.PerRun) && !graph.HasData(cmp.Or(s.left, s.density)) {
		return rowUse{}
	}
	return rowUse{scored: true, drawable: l.law != nil && !s.joint && s.left.Level < graph.PerRun && canRedraw(s.law)}
}

// mostChecked bounds the rows of a line that are checked against the model.
const mostChecked = 1000

// These bound the numbers in a completed draw, of which hundreds are kept.
const mostNumbersChecked, mostNumbersLeftOut = 10_000, 200_000

// Extent implements [forward.Predictive].
func (t *target) Extent() forward.Extent {
	e, scored := forward.Extent{Numbers: len(t.space.Names()), Predicted: t.predicted}, 0
	for _, v := range t.outside {
		e.Numbers += v.size
	}
	for _, term := range t.exact.terms {
		if term.use.scored {
			scored += term.rows
		}
		if term.use.drawable {
			e.Checked += min(term.rows, mostChecked)
		}
	}
	noisy := slices.ContainsFunc(t.outside, func(v *outsideVector) bool { return v.Traits().Noisy })
	if noisy || e.Numbers > mostNumbersChecked {
		e.Checked = 0
	}
	switch {
	case noisy:
		e.NotLeftOut = errors.New("its likelihood is noisy")
	case e.Numbers > mostNumbersLeftOut:
		e.NotLeftOut = fmt.Errorf("its parameters and outside vectors have more than the limit of %d entries", mostNumbersLeftOut)
	case t.exact.hidden:
		e.NotLeftOut = errors.New("the rows of a hidden Markov model are not independent, given the parameters")
	case scored < 2 || t.Smoothed():
		e.NotLeftOut = errors.New("it has no line that gives several rows of data a density each, as y ~ normal(mu, sigma) does")
	}
	return e
}

// rowwise is the rows of one replicate.
type rowwise struct {
	target    *target
	replicate lanes.Replicates
	// asking gets the outside vectors of single points. It is nil until the first.
	asking *outsideDensity
}

// OpenRows implements [forward.Predictive].
func (t *target) OpenRows(replicate lanes.Replicates) forward.Rowwise {
	return &rowwise{target: t, replicate: replicate}
}

func (r *rowwise) Close() error {
	if r.asking == nil {
		return nil
	}
	return r.asking.Close()
}

func (r *rowwise) Complete(point []float64) ([]float64, error) {
	if r.target.outside == nil {
		return point, nil
	}
	if r.asking == nil {
		simulated, err := r.target.simulate(r.replicate)
		if err != nil {
			return nil, err
		}
		r.asking = r.target.openOutside(r.replicate, simulated)
	}
	d := r.asking
	d.screen(d.verdict, lanes.Repeat(point, 1))
	err := fillAll(d.forDensity, d.verdict)
	for _, v := range r.target.outside {
		point = append(point, d.formula.simulated[v.name].Flat()...)
	}
	return point, err
}

// dataLines compiles the lines about data afresh, since a target keeps only their sums.
func (c *compiler) dataLines(wanted func(rowUse) bool) (lines []dataLine) {
	for i, l := range c.lines {
		if s, observed := c.line(l); wanted(c.useOf(l, s, observed)) {
			d := dataLine{line: l, logDensity: s, place: i + 1}
			if s.left != nil && s.left.Level < graph.PerRun {
				d.left = s.left
			}
			lines = append(lines, d)
		}
	}
	return lines
}

// row describes a line's row with this index, as yet without its numbers.
func (s *script) row(l dataLine, index int) forward.Row {
	row := forward.Row{Line: l.place, Number: index + 1, Observed: math.NaN(), X: math.NaN()}
	if left := beforeTilde.FindString(l.text); left != "" {
		row.Variable = strings.TrimSpace(strings.TrimSuffix(left, "~"))
	}
	if s.table != nil && l.rows == s.rows {
		row.Number = s.table.FileRow(index) + 1
	}
	return row
}

// LogLikelihoods takes all the lines that have a density for each row of the data as one.
func (r *rowwise) LogLikelihoods(ctx context.Context, draws [][]float64, use func(forward.Row, []float64)) (err error) {
	t := r.target
	c, out := t.begin(window{})
	var lines []dataLine
	if err := attempt(func() { lines = c.dataLines(func(u rowUse) bool { return u.scored }) }); err != nil {
		return err
	}
	ofFile := func(l dataLine) bool { return l.rows == t.rows }
	if first := slices.IndexFunc(lines, ofFile); first >= 0 {
		for _, l := range lines[first+1:] {
			if ofFile(l) {
				lines[first].density = c.g.Add(lines[first].density, l.density)
			}
		}
		lines = append(lines[:first+1], slices.DeleteFunc(lines[first+1:], ofFile)...)
	}
	p, err := r.newPass(c, out, draws)
	for i := 0; i < len(lines) && err == nil; i++ {
		l := lines[i]
		err = p.overRows(ctx, graph.Span(0, l.rows), func(index int) float64 { return p.at(l.density, index) }, func(index int, values []float64) {
			row := t.row(l, p.rows[index])
			row.Observed = p.known(l.left, index)
			use(row, values)
		})
	}
	return err
}

// Check draws evenly spaced rows of each line or, of a hidden Markov model's, the first.
func (r *rowwise) Check(ctx context.Context, draws [][]float64, use func(forward.Row, []float64)) error {
	c, out := r.target.begin(window{})
	var lines []dataLine
	var abscissas []abscissa
	err := attempt(func() {
		lines = c.dataLines(func(u rowUse) bool { return u.drawable })
		for _, l := range lines {
			abscissas = append(abscissas, c.abscissaOf(l))
		}
	})
	if err != nil {
		return err
	}
	p, err := r.newPass(c, out, draws)
	for i := 0; i < len(lines) && err == nil; i++ {
		l, rows := lines[i], graph.Span(0, min(lines[i].rows, mostChecked))
		for j := 0; j < len(rows) && !c.hidden; j++ {
			rows[j] = j * l.rows / len(rows)
		}
		err = p.replicate(ctx, l, rows, func(index int, values []float64) {
			row := c.row(l, p.rows[index])
			row.Observed = p.known(l.left, index)
			abscissas[i].place(&row, p.rows[index])
			use(row, values)
		})
	}
	return err
}
