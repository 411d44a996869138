package formula

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// A window is the part of the observations that a density takes in. The zero window is all of them.
type window struct {
	seen, of int
	// block is the length of a hidden Markov model's blocks, or 0 for one block.
	block int
}

// take returns how many rows of a series are in the window. A lagged series is a little shorter than the data.
func (w window) take(rows int) int {
	if w.of == 0 {
		return rows
	}
	return (rows*w.seen + w.of - 1) / w.of
}

// head returns the rows of x that are in the window.
func (c *compiler) head(x *graph.Node) *graph.Node {
	return c.g.Select(x, graph.Span(0, c.window.take(x.Length)))
}

// A term is what one line adds to the log density.
type term struct {
	text string
	// total is -∞ if one of the faults, each now summed over its rows, holds.
	total  *graph.Node
	faults []fault
	// about is the name left of the ~, if any, and support holds the values that the law allows it.
	about   string
	support graph.Interval
	// prior is set if the line gives a parameter a distribution row by row.
	prior *applied
	// mixesParameters is set if the line is a mixture, and is about no data.
	mixesParameters bool
	// rows counts the line's densities.
	rows int
	use  rowUse
	// observations is 0 unless the line has a density for each of several rows of data.
	observations int
}

func (c *compiler) term(l line) term {
	g := c.g
	s, observed := c.line(l)
	t := term{text: l.text, rows: s.rows, use: c.useOf(l, s, observed), support: s.support, mixesParameters: c.mixes && !observed}
	if l.law != nil {
		t.about = identifier(l.value)
	}
	_, isParameter := c.Parameters.Lookup(t.about)
	if law, rowByRow := s.law.(applied); rowByRow && isParameter {
		t.prior = &law
	}
	keep := func(x *graph.Node) *graph.Node { return x }
	if observed && s.rows > 1 {
		t.observations, s.rows, keep = s.rows, c.window.take(s.rows), c.head
	}
	for _, f := range s.invalid {
		where := keep(f.where)
		f.where = g.Sum(where, where.Length)
		t.faults = append(t.faults, f)
	}
	t.total = c.exclude(g.Sum(keep(s.density), s.rows), t.faults)
	return t
}

// line compiles a line, with the faults that are left for a run as invalid, and
// reports whether it is about data.
func (c *compiler) line(l line) (s logDensity, observed bool) {
	c.readsData, c.mixes = false, false
	x := c.compile(l.value)
	if l.law == nil {
		return c.bare(x), c.readsData
	}
	parts, level := x.items, graph.Constant
	if parts == nil {
		parts = []value{x}
	}
	for _, part := range parts {
		if !c.labelled(part) {
			level = max(level, c.numbers(part).Level)
			c.finite(part)
		}
	}
	observed = c.readsData || level < graph.PerRun
	law := c.law(l.law)
	s = law.logDensity(c, x)
	for _, part := range parts {
		c.checkJacobian(part, l)
	}
	s.law, s.support = law, supportOf(law)
	s.invalid = c.open(slices.Concat(s.invalid, s.outside))
	if !s.joint {
		s.left = c.observedAs(x)
	}
	return s, observed
}

// checkJacobian refuses a value left of ~ that is a non-linear function of parameters alone.
// It has the law only with a Jacobian, which Stan leaves out and its users often expect.
func (c *compiler) checkJacobian(v value, l line) {
	// A script with effects has passed this check as the user wrote it.
	if c.labelled(v) || c.effects != nil {
		return
	}
	if x := c.numbers(v); !graph.Affine(x) && !graph.HasData(x) {
		left, right, _ := strings.Cut(l.text, "~")
		panic(c.mistakef(v.at, "%s is a non-linear function of parameters, so this line has two readings. "+
			"To give it this distribution, make it a parameter and compute the other from it under `let`, or write s ~ lognormal(...) for log(s) ~ normal(...). "+
			"To add the term with no Jacobian, as Stan does, write the line as log_density(%s, %s)", format(v.at), strings.TrimSpace(left), strings.TrimSpace(right)))
	}
}

// bare compiles a line without a ~: a log density, or a condition that must hold.
func (c *compiler) bare(v value) logDensity {
	x := c.numbers(v)
	if !isCondition(v.at) {
		c.finite(v)
		return logDensity{density: x, rows: x.Length}
	}
	broken := fault{not(c.g, x), v, "a line that is a condition must be true"}
	return logDensity{density: c.g.Number(0), rows: x.Length, invalid: c.open([]fault{broken})}
}

// total adds up the terms. In a window, the result is per observation.
func (c *compiler) total(terms []term) *graph.Node {
	g, total := c.g, c.g.Number(0)
	averaged := c.window.of > 0 && slices.ContainsFunc(terms, func(t term) bool { return t.observations > 0 })
	for _, t := range terms {
		divisor := 1
		if averaged && t.observations > 0 {
			divisor = c.window.seen
		} else if averaged {
			divisor = c.window.of
		}
		total = g.Add(total, g.Mul(g.Number(1/float64(divisor)), t.total))
	}
	return total
}
