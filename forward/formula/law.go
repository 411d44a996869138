package formula

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// A law is a distribution with its arguments: what stands right of a ~.
type law interface {
	logDensity(c *compiler, x value) logDensity
	// draw returns the value in one row. Rows are drawn in order, and all arguments are constant.
	draw(r *random, row int) float64
}

// laws holds the ways to read a law from the arguments of a call, by name.
var laws = map[string]lawReader{}

type lawReader func(c *compiler, at ast.Node, arguments []ast.Node) law

// registerLaw adds a law that takes from fewest to most arguments, which signature shows.
func registerLaw(name, signature string, fewest, most int, read lawReader) {
	laws[name] = func(c *compiler, at ast.Node, arguments []ast.Node) law {
		if len(arguments) < fewest || len(arguments) > most {
			panic(c.miscounted(at, name, signature))
		}
		return read(c, at, arguments)
	}
}

// A logDensity is the log density of some rows, where no fault holds.
type logDensity struct {
	density *graph.Node
	rows    int
	// joint is set if the entries of the value are variables, and not rows.
	joint bool
	// outside are the faults of the value, and invalid those of the arguments.
	outside, invalid []fault
	// law and support are set for a whole line with a law.
	law law
	// left is the value left of the ~, unless that is a list.
	left    *graph.Node
	support graph.Interval
}

func (c *compiler) law(node ast.Node) law {
	if choice, ok := node.(*ast.ConditionalNode); ok {
		return c.law([]ast.Node{choice.Exp2, choice.Exp1}[c.whole(c.compile(choice.Cond), "a condition that chooses a distribution", 0, 1)])
	}
	if list, ok := node.(*ast.ArrayNode); ok && len(list.Nodes) > 0 {
		return independent{joint{c, node}, c.lawsOf(list.Nodes)}
	}
	name, arguments, ok := expression.Call(node)
	if !ok {
		panic(c.mistakef(node, "a distribution is needed here, such as normal(mu, sigma), or mixture([w, 1 - w], first(...), second(...)) for a weighted sum of them"))
	}
	if laws[name] == nil {
		panic(c.mistakef(node, "unknown distribution %q; %s", name, hint(name, slices.Sorted(maps.Keys(laws)))))
	}
	return laws[name](c, node, arguments)
}

func (c *compiler) lawsOf(nodes []ast.Node) (all []law) {
	for _, node := range nodes {
		all = append(all, c.law(node))
	}
	return all
}

// logDensityCall compiles log_density(x, law), which has a number for each row.
func (c *compiler) logDensityCall(at ast.Node, arguments []ast.Node) *graph.Node {
	if len(arguments) != 2 {
		panic(c.miscounted(at, "log_density", "x, distribution(...)"))
	}
	s := c.law(arguments[1]).logDensity(c, c.compile(arguments[0]))
	faults := slices.Concat(s.invalid, s.outside)
	if !c.guarded {
		faults = c.open(faults)
	}
	return c.g.Repeat(c.exclude(s.density, faults), s.rows)
}
