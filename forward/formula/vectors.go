package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// The functions here take whole vectors.
func init() {
	functions["sum"] = function{"x", 1, 1, (*compiler).sum}
	rowWise("recurrence", "x, factor", func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.Recurrence(x[0], x[1]) })

	define(expression.Define("mean(x)", "sum(x) / length(x)"))
	define(expression.Define("variance(x)", "sum((x - mean(x))^2) / (length(x) - 1)"))
	define(expression.Define("sd(x)", "sqrt(variance(x))"))
	define(expression.Define("cumsum(x)", "recurrence(x, 1)"))
	define(expression.Define("diff(x)", "x[2:] - x[:length(x) - 1]"))
	define(expression.Define("softmax(x)", "exp(x - max(x) - log(sum(exp(x - max(x)))))"))

	functions["length"] = function{"x", 1, 1, func(c *compiler, _ ast.Node, args []value) value {
		return value{node: c.g.Number(float64(c.length(args[0])))}
	}}
	functions["dot"] = function{"x, y", 2, 2, (*compiler).dot}
	functions["concat"] = function{"x, y, ...", 1, math.MaxInt, (*compiler).concat}
	functions["lag"] = function{"x, steps = 1, fill = 0", 1, 3, (*compiler).lag}
}

// sum adds up a vector's entries. It adds the vectors of a list row by row, as it does a state's entries in a rate.
func (c *compiler) sum(at ast.Node, args []value) value {
	if v := args[0]; !c.nested(v) || columnsOf(v) > 0 {
		x := c.numbers(v)
		return value{node: c.g.Sum(x, x.Length)}
	}
	total := c.g.Number(0)
	for _, x := range c.aligned(at, args[0].items...) {
		total = c.g.Add(total, x)
	}
	return value{node: total}
}

// dot sums the products of two vectors. A list may hold columns, as in dot([1, x1, x2], beta).
func (c *compiler) dot(at ast.Node, args []value) value {
	if m, n := c.length(args[0]), c.length(args[1]); m != n {
		panic(c.mistakef(at, "%s has %d entries but %s has %d; dot needs as many in both", format(args[0].at), m, format(args[1].at), n))
	}
	if args[0].items == nil && args[1].items == nil || args[0].columns+args[1].columns > 0 {
		x := c.aligned(at, args...)
		return value{node: c.g.Sum(c.g.Mul(x[0], x[1]), x[0].Length)}
	}
	x, total := c.aligned(at, append(c.factors(args[0]), c.factors(args[1])...)...), c.g.Number(0)
	for i := range len(x) / 2 {
		total = c.g.Add(total, c.g.Mul(x[i], x[len(x)/2+i]))
	}
	return value{node: total}
}

// factors is items for a value whose every item is needed.
func (c *compiler) factors(v value) []value {
	if v.items != nil {
		return slices.Clone(v.items)
	}
	var rows []value
	for _, row := range c.g.Rows(c.numbers(v)) {
		rows = append(rows, value{node: row, at: v.at})
	}
	return rows
}

func (c *compiler) concat(at ast.Node, args []value) value {
	parts, length := make([]*graph.Node, len(args)), 0
	for i, v := range args {
		parts[i] = c.numbers(v)
		if length += parts[i].Length; length > maxLength {
			panic(c.mistakef(at, "the result has more than the limit of %d entries", maxLength))
		}
	}
	return value{node: c.g.Join(parts...)}
}

// lag moves a series later by some steps, and fills the rows before its start.
func (c *compiler) lag(_ ast.Node, args []value) value {
	x, steps, fill := c.numbers(args[0]), 1, c.g.Number(0)
	if len(args) > 1 {
		steps = c.whole(args[1], "the number of steps", 1, maxLength)
	}
	if len(args) > 2 {
		if fill = c.numbers(args[2]); !fill.Scalar() {
			panic(c.mistakef(args[2].at, "the fill must be a single number, not %d", fill.Length))
		}
	}
	if steps >= x.Length {
		return value{node: c.g.Repeat(fill, x.Length)}
	}
	return value{node: c.g.Join(c.g.Repeat(fill, steps), c.g.Select(x, graph.Span(0, x.Length-steps)))}
}
