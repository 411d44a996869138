package formula

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// The laws here take several variables at once: the entries of a vector, or a list such as [y1, y2], row by row.

func init() {
	registerLaw("multinomial", "[p1, p2, ...]", 1, 1, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		return multinomial{joint{c, at}, c.weights(c.compile(arguments[0]), "the probabilities of multinomial")}
	})
	registerLaw("multi_normal", "[mu1, mu2], [[variance1, covariance], [covariance, variance2]]", 2, 2, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		mean, covariance := c.compile(arguments[0]), c.compile(arguments[1])
		if covariance.items != nil && len(covariance.items) <= mostRows {
			return multiNormal{joint{c, at}, mean, covariance}
		}
		return &factoredNormal{joint: joint{c, at}, mean: mean, factor: c.cholesky(covariance, "the covariance of multi_normal")}
	})
}

// joint is what these laws share.
type joint struct {
	c  *compiler
	at ast.Node
}

func (j joint) draw(*random, int) float64 {
	panic(j.c.mistakef(j.at, "a distribution of several variables cannot simulate; give each column a line of its own, given those before it"))
}

// variables returns the parts of a value, which must be so many.
func (j joint) variables(x value, count int) []value {
	if n := j.c.length(x); n != count {
		panic(j.c.mistakef(x.at, "%s has %d entries, but the distribution has %d variables; give a vector of as many, or list the columns, as in [y1, y2]", format(x.at), n, count))
	}
	return j.c.items(x)
}

// independent is a list of laws, one for each variable.
type independent struct {
	joint
	laws []law
}

func (l independent) logDensity(c *compiler, x value) logDensity {
	all := logDensity{density: c.g.Number(0), joint: true}
	for i, v := range l.variables(x, len(l.laws)) {
		s := l.laws[i].logDensity(c, v)
		if i > 0 && s.rows != all.rows {
			panic(c.mistakef(l.at, "distribution %d gives %d densities, but the first gives %d; they are combined row by row", i+1, s.rows, all.rows))
		}
		all.density, all.rows = c.g.Add(all.density, s.density), s.rows
		all.outside, all.invalid = append(all.outside, s.outside...), append(all.invalid, s.invalid...)
	}
	return all
}

type multinomial struct {
	joint
	weights
}

var countDensity = lazily("multiply_no_nan(x, log(p)) - lgamma(x + 1)")

func (l multinomial) logDensity(c *compiler, x value) logDensity {
	g, variables := c.g, l.variables(x, len(l.nodes))
	nodes := c.aligned(l.at, slices.Concat(variables, l.values)...)
	s, trials := logDensity{density: g.Number(0), rows: graph.Longest(nodes...), invalid: l.faults, joint: true}, g.Number(1)
	for k, v := range variables {
		if nodes[k].Level == graph.PerRun {
			panic(c.mistakef(l.at, "multinomial gives whole numbers, so the left of ~ cannot depend on a parameter"))
		}
		s.density, trials = g.Add(s.density, c.expand(l.at, countDensity(), bind([]string{"x", "p"}, []*graph.Node{nodes[k], l.nodes[k]}))), g.Add(trials, nodes[k])
		s.outside = append(s.outside, c.within(v, counts, "a value of multinomial"))
	}
	s.density = g.Add(s.density, g.Apply(graph.Lgamma, trials))
	return s
}

// multiNormal has a short list for its covariance, whose entries may differ between rows.
type multiNormal struct {
	joint
	mean, covariance value
}

var (
	standardDensity = lazily("-log(2 * pi) / 2 - log(sigma) - z^2 / 2")
	asymmetric      = lazily("(above - below)^2 > 1e-16 * abs(first * second)")
)

// logDensity takes each variable given those before it, as it factors the covariance into L·Lᵀ.
func (l multiNormal) logDensity(c *compiler, x value) logDensity {
	g, matrix := c.g, c.square(l.covariance, "the covariance")
	d, mean := len(matrix), slices.Repeat([]value{l.mean}, len(matrix))
	if l.mean.items != nil || c.length(l.mean) > 1 {
		mean = l.variables(l.mean, d)
	}
	nodes := c.aligned(l.at, slices.Concat(l.variables(x, d), mean, slices.Concat(matrix...))...)
	factor, z := slices.Collect(slices.Chunk(slices.Clone(nodes[2*d:]), d)), make([]*graph.Node, d)
	s := logDensity{density: g.Number(0), rows: graph.Longest(nodes...), joint: true}
	invalidIf := func(where *graph.Node, reason string) {
		s.invalid = append(s.invalid, fault{where, asWritten(l.covariance), "the covariance of multi_normal must be " + reason})
	}
	for i, row := range factor {
		for j, below := range row[:i] {
			if above := factor[j][i]; above != below {
				entries := []*graph.Node{above, below, c.numbers(matrix[i][i]), c.numbers(matrix[j][j])}
				invalidIf(c.expand(l.at, asymmetric(), bind([]string{"above", "below", "first", "second"}, entries)), "symmetric")
			}
			row[j] = g.Div(lessProducts(g, below, row[:j], factor[j]), factor[j][j])
		}
		variance := lessProducts(g, row[i], row[:i], row)
		invalidIf(g.Apply(graph.AtMost, variance, g.Number(0)), "positive definite")
		row[i] = g.Apply(graph.Sqrt, variance)
		z[i] = g.Div(lessProducts(g, g.Sub(nodes[i], nodes[d+i]), row[:i], z), row[i])
		s.density = g.Add(s.density, c.expand(l.at, standardDensity(), bind([]string{"sigma", "z"}, []*graph.Node{row[i], z[i]})))
	}
	return s
}

// lessProducts returns total - Σ xₖyₖ over the entries of x.
func lessProducts(g *graph.Graph, total *graph.Node, x, y []*graph.Node) *graph.Node {
	for k := range x {
		total = g.Sub(total, g.Mul(x[k], y[k]))
	}
	return total
}
