package formula

import (
	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// These are the covariances of Gaussian processes, at two points a distance r apart, with its square r2.
func init() {
	registerCovariance("gp_exp_quad_cov", "sigma^2 * exp(-0.5 / scale^2 * r2)")
	registerCovariance("gp_exponential_cov", "sigma^2 * exp(-1 / scale * r)")
	registerCovariance("gp_matern32_cov", "sigma^2 * ((1 + sqrt(3) / scale * r) * exp(-sqrt(3) / scale * r))")
	registerCovariance("gp_matern52_cov", "sigma^2 * ((1 + sqrt(5) / scale * r + 5 / 3 / scale^2 * r2) * exp(-sqrt(5) / scale * r))")
}

// registerCovariance adds a function of some points, or of two sets of them. Points in several
// dimensions are a list of columns, and may have a length scale for each.
func registerCovariance(name, formula string) {
	body := lazily(formula)
	functions[name] = function{"x, sigma, length_scale", 3, 4, func(c *compiler, at ast.Node, args []value) value {
		g, last := c.g, len(args)-1
		x, y := c.coordinates(args[0]), c.coordinates(args[last-2])
		if len(x) != len(y) {
			panic(c.mistakef(at, "the first points have %d dimensions, but the second have %d", len(x), len(y)))
		}
		rows, columns := graph.Longest(x...), graph.Longest(y...)
		c.limitShape(at, rows, columns)
		sigma, scale := c.vector(args[last-1], 1, "the sigma of "+name), c.vector(args[last], len(x), "the length scale of "+name)
		sign := c.within(args[last], positive, "the length scale of "+name)
		sign.where, sign.culprit = g.Sum(sign.where, sign.where.Length), asWritten(sign.culprit)
		c.fail(sign)

		r2 := g.Number(0)
		for d := range x {
			from, to := c.ofPairs(x[d], rows)
			if len(args) == 4 {
				from, to = g.Arrange(x[d], rows, columns, func(i, _ int) int { return i }).Node, g.Arrange(y[d], rows, columns, func(_, j int) int { return j }).Node
			}
			square := g.Pow(g.Sub(from, to), g.Number(2))
			if !scale.Scalar() {
				square = g.Mul(g.Pow(g.Select(scale, []int{d}), g.Number(-2)), square)
			}
			r2 = g.Add(r2, square)
		}
		if !scale.Scalar() {
			scale = g.Number(1)
		}
		// The root has no slope at 0.
		r := g.Apply(graph.Sqrt, g.Add(r2, g.Number(1e-300)))
		covariance := c.expand(at, body(), bind([]string{"sigma", "scale", "r", "r2"}, []*graph.Node{sigma, scale, r, r2}))
		return value{node: g.Repeat(covariance, rows*columns), columns: columns}
	}}
}

// coordinates returns a vector for each dimension of some points.
func (c *compiler) coordinates(points value) []*graph.Node {
	dimensions := []value{points}
	if points.columns > 0 {
		dimensions = c.items(matrixValue(c.g.Transpose(c.matrix(points))))
	} else if c.nested(points) {
		dimensions = points.items
	}
	for _, v := range dimensions {
		c.finite(v)
	}
	return c.aligned(points.at, dimensions...)
}
