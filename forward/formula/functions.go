package formula

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// A function takes from fewest to most arguments, which signature names.
type function struct {
	signature    string
	fewest, most int
	apply        func(c *compiler, at ast.Node, args []value) value
}

var functions = map[string]function{}

// forms holds the functions whose arguments are not all values, and so compile those themselves.
var forms = map[string]func(c *compiler, at ast.Node, arguments []ast.Node) value{}

func init() {
	for _, f := range expression.Functions {
		define(f)
	}
	// Given one vector, these take its rows.
	ofRows("max", func(c *compiler, _ ast.Node, x *graph.Node) *graph.Node { return c.g.MaxRow(x) })
	ofRows("min", func(c *compiler, _ ast.Node, x *graph.Node) *graph.Node { return c.g.Neg(c.g.MaxRow(c.g.Neg(x))) })
	ofRows("log_sum_exp", func(c *compiler, at ast.Node, x *graph.Node) *graph.Node {
		return c.expand(at, logSumOfRows(), bind([]string{"x", "top"}, []*graph.Node{x, c.g.Top([]*graph.Node{c.g.MaxRow(x)})}))
	})
	rowWise("multiply_no_nan", "weight, x", func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.MulNoNaN(x[0], x[1]) })
	forms["log_density"] = func(c *compiler, at ast.Node, arguments []ast.Node) value {
		return value{node: c.logDensityCall(at, arguments)}
	}
	functions["weigh"] = functions["multiply_no_nan"]
}

var logSumOfRows = lazily("top + log(sum(exp(x - top)))")

// rowWise adds a function whose arguments are scalars or equally long vectors.
func rowWise(name, signature string, build func(g *graph.Graph, x []*graph.Node) *graph.Node) {
	arity := strings.Count(signature, ",") + 1
	functions[name] = function{signature, arity, arity, func(c *compiler, at ast.Node, args []value) value {
		return shaped(build(c.g, c.aligned(at, args...)), args...)
	}}
}

// define adds such a function from its kernel or its body.
func define(f expression.Function) { functions[f.Name] = defined(f) }

func defined(f expression.Function) function {
	arity := len(f.Arguments)
	return function{f.Signature, arity, f.Most, func(c *compiler, at ast.Node, args []value) value {
		apply := func(x ...*graph.Node) *graph.Node {
			if f.Body != nil {
				return c.expand(at, f.Body(), bind(f.Arguments, x))
			}
			return c.g.Apply(graph.Functions[f.Name], x...)
		}
		x := c.aligned(at, args...)
		y := apply(x[:arity]...)
		for _, further := range x[arity:] {
			y = apply(y, further)
		}
		if slices.Contains(stepFunctions, f.Name) {
			c.noteJump(y)
		}
		return shaped(y, args...)
	}}
}

// ofRows gives a function of several arguments its meaning for a single one.
func ofRows(name string, reduce func(c *compiler, at ast.Node, x *graph.Node) *graph.Node) {
	several := functions[name]
	functions[name] = function{"x, ...", 1, several.most, func(c *compiler, at ast.Node, args []value) value {
		if len(args) > 1 {
			return several.apply(c, at, args)
		}
		return value{node: reduce(c, at, c.numbers(args[0]))}
	}}
}

func bind(names []string, nodes []*graph.Node) map[string]value {
	arguments := map[string]value{}
	for i, name := range names {
		arguments[name] = value{node: nodes[i]}
	}
	return arguments
}

func (c *compiler) call(at ast.Node, name string, arguments []ast.Node) value {
	f, known := functions[name]
	if !known && c.caller != nil {
		f, known = helpers[name]
	}
	c.mixes = c.mixes || c.caller == nil && slices.Contains([]string{"log_mix", "log_add_exp", "log_sum_exp"}, name)
	switch n := len(arguments); {
	case forms[name] != nil:
		return forms[name](c, at, arguments)
	case !known && laws[name] != nil:
		panic(c.mistakef(at, "%s is a distribution; write x ~ %[1]s(...), or log_density(x, %[1]s(...)) for its log density as a number", name))
	case !known:
		panic(c.mistakef(at, "unknown function %q; %s", name, hint(name, slices.Concat(slices.Sorted(maps.Keys(functions)), slices.Sorted(maps.Keys(forms))))))
	case n < f.fewest || n > f.most:
		panic(c.miscounted(at, name, f.signature))
	}
	return f.apply(c, at, c.compileAll(arguments))
}

func (c *compiler) miscounted(at ast.Node, name, signature string) mistake {
	_, arguments, _ := expression.Call(at)
	return c.mistakef(at, "%s has the wrong number of arguments, %d; write %[1]s(%[3]s)", name, len(arguments), signature)
}
