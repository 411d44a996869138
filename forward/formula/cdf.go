package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// helpers holds the functions that only our own formulas may call.
var helpers = map[string]function{}

func init() {
	forms["log_cdf"] = func(c *compiler, at ast.Node, arguments []ast.Node) value { return c.logTail(at, arguments, false) }
	forms["log_ccdf"] = func(c *compiler, at ast.Node, arguments []ast.Node) value { return c.logTail(at, arguments, true) }

	for name, op := range map[string]*graph.Op{"gamma_fraction": graph.GammaFraction, "beta_fraction": graph.BetaFraction} {
		helpers[name] = function{"", op.Arity, op.Arity, func(c *compiler, at ast.Node, args []value) value {
			return value{node: c.g.Apply(op, c.aligned(at, args...)...)}
		}}
	}
	// All are logs. Each computes the tail that is the smaller, or nearly so, and takes the other from it.
	for head, body := range map[string]string{
		"either_tail(wanted, tail)": "wanted ? tail : log1m_exp(tail)",

		"gamma_tail(a, x)":  "a * log(x) - x - lgamma(a) - log(gamma_fraction(a, x))",
		"gamma_below(a, x)": "either_tail(x < a + 1, gamma_tail(a, x))",
		"gamma_above(a, x)": "either_tail(x >= a + 1, gamma_tail(a, x))",

		// The point is given by its logit t, which keeps its distance from both 0 and 1.
		"beta_divisor(a, b, t)":    "log(a * beta_fraction(a, b, inv_logit(t)))",
		"beta_tail(a, b, t, left)": "-a * log1p_exp(-t) - b * log1p_exp(t) - lbeta(a, b) - beta_divisor(left ? a : b, left ? b : a, left ? t : -t)",
		"beta_side(a, b, t, left)": "either_tail(left, beta_tail(a, b, t, left))",
		"beta_below(a, b, t)":      "beta_side(a, b, t, t < log((a + 1) / (b + 1)))",

		"student_below(nu, z)": "either_tail(z < 0, beta_below(nu / 2, 1 / 2, log(nu) - 2 * log(abs(z))) - log(2))",
		"laplace_below(z)":     "either_tail(z < 0, -abs(z) - log(2))",
		"cauchy_below(z)":      "abs(z) < 1 ? log(1 / 2 + atan(z) / pi) : either_tail(z < 0, log(atan(1 / abs(z)) / pi))",
	} {
		f := expression.Define(head, body)
		helpers[f.Name] = defined(f)
	}
}

// logTail compiles log_cdf(x, law), the log of P(X ≤ x) in each row, or if above is set log_ccdf, that of P(X > x).
func (c *compiler) logTail(at ast.Node, arguments []ast.Node, above bool) value {
	name, _, _ := expression.Call(at)
	if len(arguments) != 2 {
		panic(c.miscounted(at, name, "x, distribution(...)"))
	}
	a, ok := c.law(arguments[1]).(applied)
	if !ok || a.logCDF == "" {
		panic(c.mistakef(arguments[1], "this distribution has no %s; those of one variable have, apart from beta_binomial, point_mass, categories and mixtures", name))
	}
	g, x := c.g, c.compile(arguments[0])
	nodes := c.aligned(a.at, slices.Concat([]value{x}, a.values)...)
	if row := slices.IndexFunc(nodes[0].Values, math.IsNaN); row >= 0 && !c.guarded {
		panic(c.mistakef(x.at, "%s, but must be a number or infinite", c.describe(x, row)))
	}
	low, high := g.Number(a.support.low), g.Number(a.support.high)
	before := g.Apply(graph.AtMost, nodes[0], low)
	if a.support.whole {
		nodes[0], before = c.noteJump(g.Apply(graph.Floor, nodes[0])), g.Less(nodes[0], low)
	}
	body, atLow, atHigh := a.parsedCDF(), g.Number(math.Inf(-1)), g.Number(0)
	if above {
		body, atLow, atHigh = a.parsedCCDF(), atHigh, atLow
	}
	tail := c.expand(a.at, body, bind(slices.Concat([]string{"x"}, a.names), nodes))
	tail = g.Either(before, atLow, g.Either(g.Apply(graph.AtMost, high, nodes[0]), atHigh, tail))

	// A tail is as often subtracted as added, so it is not made -∞ where an argument is outside its domain.
	faults := a.invalid(c)
	if !c.guarded {
		faults = c.open(faults)
	}
	return value{node: g.Repeat(g.Either(c.anyOf(faults), g.Number(math.NaN()), tail), graph.Longest(nodes...))}
}
