package formula

import (
	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	registerLaw("multi_normal_cholesky", "mean, factor", 2, 2, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		mean, v := c.compile(arguments[0]), c.compile(arguments[1])
		g, factor := c.g, c.squareMatrix(v, "the factor of multi_normal_cholesky")
		c.fail(fault{c.aboveDiagonal(factor), asWritten(v), "the factor of multi_normal_cholesky must be lower triangular; give a covariance to multi_normal"})
		c.fail(fault{g.Sum(g.Apply(graph.AtMost, g.Diagonal(factor), g.Number(0)), factor.Rows), asWritten(v), "the factor of multi_normal_cholesky must be positive on its diagonal"})
		return &factoredNormal{joint: joint{c, at}, mean: mean, factor: factor}
	})
	registerLaw("lkj_corr", "eta", 1, 1, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		return lkj{joint{c, at}, c.compile(arguments[0])}
	})
}

// aboveDiagonal is not 0 if a square matrix has an entry other than 0 above its diagonal.
func (c *compiler) aboveDiagonal(m graph.Matrix) *graph.Node {
	if m.Factor() {
		return c.g.Number(0)
	}
	above := c.g.Mul(c.g.Pattern(m.Rows, m.Rows, func(i, j int) bool { return j > i }).Node, truth(c.g, m.Node))
	return c.g.Sum(above, m.Length)
}

// factoredNormal is a normal law of many variables, whose covariance is factor·factorᵀ.
type factoredNormal struct {
	joint
	mean   value
	factor graph.Matrix
	// drawn is made by the first draw.
	drawn *graph.Node
}

// byRow returns the matrix with a row of the variables for each of so many rows of data, or with as many as v has.
func (l *factoredNormal) byRow(v value, rows int) graph.Matrix {
	c, d := l.c, l.factor.Rows
	var m graph.Matrix
	switch {
	case v.columns > 0:
		m = c.matrix(v)
	case c.nested(v):
		variables := c.aligned(v.at, v.items...)
		length := graph.Longest(variables...)
		c.limitShape(v.at, length, len(variables))
		all := c.g.Join(each(variables, func(x *graph.Node) *graph.Node { return c.g.Repeat(x, length) })...)
		m = c.g.Transpose(graph.Matrix{Node: all, Rows: len(variables), Columns: length})
	default:
		m = c.g.Transpose(c.matrix(v))
	}
	if m.Columns != d && (rows == 0 || !m.Scalar()) {
		panic(c.mistakef(v.at, "%s has %d variables, but the covariance has %d rows; give a vector of as many, or list the columns, as in [y1, y2]", format(v.at), m.Columns, d))
	}
	if rows == 0 || m.Rows == rows && m.Columns == d {
		return m
	}
	if m.Rows > 1 {
		panic(c.mistakef(v.at, "%s has %d rows, but the left of ~ has %d", format(v.at), m.Rows, rows))
	}
	return c.g.Arrange(m.Node, rows, d, func(_, j int) int { return j })
}

var factoredDensity = lazily("-length(diagonal) * log(2 * pi) / 2 - sum(log(diagonal)) - squares / 2")

func (l *factoredNormal) logDensity(c *compiler, x value) logDensity {
	g, residuals := c.g, l.byRow(x, 0)
	residuals.Node = g.Sub(residuals.Node, l.byRow(l.mean, residuals.Rows).Node)
	z := g.SolveLower(l.factor, residuals)
	z.Node = g.Mul(z.Node, z.Node)
	density := c.expand(l.at, factoredDensity(), bind([]string{"diagonal", "squares"}, []*graph.Node{g.Diagonal(l.factor), g.RowSums(z)}))
	return logDensity{density: density, rows: residuals.Rows, joint: true}
}

// draw takes the rows of a column for the variables, as a Gaussian process does.
func (l *factoredNormal) draw(r *random, row int) float64 {
	if g := l.c.g; l.drawn == nil {
		z := make([]float64, l.factor.Rows)
		for i := range z {
			z[i] = r.normal()
		}
		l.drawn = g.Add(l.c.numbers(l.mean), g.MatMul(l.factor, graph.Matrix{Node: g.Vector(z), Rows: len(z), Columns: 1}).Node)
	}
	return l.drawn.At(row)
}

// lkj is the law of a correlation matrix whose density goes as its determinant to the power eta - 1.
type lkj struct {
	joint
	eta value
}

// With m from 1 to one less than the rows, this has the constant of Lewandowski, Kurowicka and Joe (2009).
var lkjDensity = lazily("multiply_no_nan(2 * (eta - 1), sum(log(diagonal))) - sum(m * ((2 * eta - 2 + m) * log(2) + lbeta(eta + (m - 1) / 2, eta + (m - 1) / 2)))")

func (l lkj) logDensity(c *compiler, x value) logDensity {
	const subject = "a value of lkj_corr"
	g, m := c.g, c.matrix(x)
	if m.Rows != m.Columns || m.Rows < 2 {
		panic(c.mistakef(l.at, "lkj_corr is the law of a correlation matrix; declare the parameter as {size: 2, correlation: true}"))
	}
	steps := c.sequence(value{node: g.Number(1)}, value{node: g.Number(float64(m.Rows - 1))})
	arguments := []*graph.Node{c.vector(l.eta, 1, "the eta of lkj_corr"), g.Diagonal(c.cholesky(x, subject)), steps}
	offOne := g.Apply(graph.Abs, g.Sub(g.Diagonal(m), g.Number(1)))
	return logDensity{
		density: c.expand(l.at, lkjDensity(), bind([]string{"eta", "diagonal", "m"}, arguments)), rows: 1, joint: true,
		invalid: []fault{c.within(l.eta, positive, "the eta of lkj_corr")},
		outside: []fault{{g.Sum(g.Less(g.Number(sumSlack), offOne), m.Rows), asWritten(x), subject + " must have ones on its diagonal"}},
	}
}
