package formula

import (
	"maps"
	"math"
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

func init() {
	for name, op := range map[string]*graph.Op{
		"abs": graph.Abs, "floor": graph.Floor, "sqrt": graph.Sqrt, "exp": graph.Exp, "expm1": graph.Expm1,
		"log": graph.Log, "log1p": graph.Log1p, "sin": graph.Sin, "cos": graph.Cos, "atan": graph.Atan,
		"lgamma": graph.Lgamma, "log_rising_factorial": graph.LogRising, "log_Phi": graph.LogPhi, "log_add_exp": graph.LogAddExp,
	} {
		rowWise(name, []string{"x", "x, y"}[op.Arity-1], func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.Apply(op, x...) })
	}
	rowWise("weigh", "weight, x", func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.Weigh(x[0], x[1]) })
	rowWise("sum", "x", func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.Sum(x[0], x[0].Length) })
	rowWise("recurrence", "x, factor", func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.Recurrence(x[0], x[1]) })

	define("pow(x, y)", "x ^ y")
	define("square(x)", "x ^ 2")
	define("ceil(x)", "0 - floor(-x)")
	define("sign(x)", "(x > 0) - (x < 0)")
	define("round(x)", "sign(x) * (floor(abs(x)) + (abs(x) - floor(abs(x)) >= 0.5))")
	define("log2(x)", "log(x) / log(2)")
	define("log10(x)", "log(x) / log(10)")
	define("log1m(x)", "log1p(-x)")
	define("log1p_exp(x)", "log_add_exp(0, x)")
	define("log_mix(w, x, y)", "log_add_exp(log(w) + x, log1m(w) + y)")
	define("logit(p)", "log(p / (1 - p))")
	define("inv_logit(x)", "1 / (1 + exp(-x))")
	define("log_inv_logit(x)", "-log1p_exp(-x)")
	define("Phi(x)", "exp(log_Phi(x))")
	define("tan(x)", "sin(x) / cos(x)")
	define("sinh(x)", "(expm1(x) - expm1(-x)) / 2")
	define("cosh(x)", "(exp(x) + exp(-x)) / 2")
	define("tanh(x)", "sign(x) * -expm1(-2 * abs(x)) / (2 + expm1(-2 * abs(x)))")
	define("lbeta(a, b)", "lgamma(min(a, b)) - log_rising_factorial(max(a, b), min(a, b))")
	define("lchoose(n, k)", "log_rising_factorial(n - k + 1, k) - lgamma(k + 1)")

	define("mean(x)", "sum(x) / length(x)")
	define("variance(x)", "sum((x - mean(x))^2) / (length(x) - 1)")
	define("sd(x)", "sqrt(variance(x))")
	define("cumsum(x)", "recurrence(x, 1)")
	define("diff(x)", "x[2:] - x[:length(x) - 1]")
	define("softmax(x)", "exp(x - log_sum_exp(x))")

	functions["max"] = function{"x, ...", 1, math.MaxInt, extreme(1)}
	functions["min"] = function{"x, ...", 1, math.MaxInt, extreme(-1)}
	functions["log_sum_exp"] = function{"x, ...", 1, math.MaxInt, (*compiler).logSumExp}
	functions["length"] = function{"x", 1, 1, func(c *compiler, _ ast.Node, args []value) value {
		return value{node: c.g.Number(float64(c.length(args[0])))}
	}}
	functions["dot"] = function{"x, y", 2, 2, (*compiler).dot}
	functions["concat"] = function{"x, y, ...", 1, math.MaxInt, (*compiler).concat}
	functions["lag"] = function{"x, steps = 1, fill = 0", 1, 3, (*compiler).lag}
}

// rowWise adds a function whose arguments are scalars or equally long vectors.
func rowWise(name, signature string, build func(g *graph.Graph, x []*graph.Node) *graph.Node) {
	arity := strings.Count(signature, ",") + 1
	functions[name] = function{signature, arity, arity, func(c *compiler, at ast.Node, args []value) value {
		return value{node: build(c.g, c.aligned(at, args...))}
	}}
}

// define adds such a function as a formula.
func define(head, body string) {
	name, signature, _ := strings.Cut(strings.TrimSuffix(head, ")"), "(")
	names, parsed := strings.Split(signature, ", "), lazily(body)
	functions[name] = function{signature, len(names), len(names), func(c *compiler, at ast.Node, args []value) value {
		return value{node: c.expand(at, parsed(), bind(names, c.aligned(at, args...)))}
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
	switch n := len(arguments); {
	case name == "log_density":
		return value{node: c.logDensity(at, arguments)}
	case !known && laws[name] != nil:
		panic(c.mistakef(at, "%s is a distribution; write x ~ %[1]s(...), or log_density(x, %[1]s(...)) for its log density as a number", name))
	case !known:
		panic(c.mistakef(at, "unknown function %q; %s", name, hint(name, append(slices.Sorted(maps.Keys(functions)), "log_density"))))
	case n < f.fewest || n > f.most:
		panic(c.miscounted(at, name, f.signature))
	}
	return f.apply(c, at, c.compileAll(arguments))
}

func (c *compiler) miscounted(at ast.Node, name, signature string) mistake {
	_, arguments, _ := expression.Call(at)
	return c.mistakef(at, "%s has the wrong number of arguments, %d; write %[1]s(%[3]s)", name, len(arguments), signature)
}

// extreme is max for a sign of 1 and min for -1: of one vector's rows, or row by row of several.
func extreme(sign float64) func(*compiler, ast.Node, []value) value {
	return func(c *compiler, at ast.Node, args []value) value {
		g, x := c.g, c.aligned(at, args...)
		top := g.Mul(g.Number(sign), x[0])
		if len(x) == 1 {
			top = g.Highest(top)
		}
		for _, other := range x[1:] {
			top = g.Apply(graph.Max, top, g.Mul(g.Number(sign), other))
		}
		return value{node: g.Mul(g.Number(sign), top)}
	}
}

var logSumOfRows = lazily("max(x) + log(sum(exp(x - max(x))))")

// logSumExp, like max, is of one vector's rows, or row by row of several.
func (c *compiler) logSumExp(at ast.Node, args []value) value {
	x := c.aligned(at, args...)
	if len(x) == 1 {
		return value{node: c.expand(at, logSumOfRows(), bind([]string{"x"}, x))}
	}
	return value{node: c.logAddExp(x)}
}

func (c *compiler) logAddExp(terms []*graph.Node) *graph.Node {
	total := terms[0]
	for _, term := range terms[1:] {
		total = c.g.Apply(graph.LogAddExp, total, term)
	}
	return total
}

// dot sums the products of two vectors. A list may hold columns, as in dot([1, x1, x2], beta).
func (c *compiler) dot(at ast.Node, args []value) value {
	if m, n := c.length(args[0]), c.length(args[1]); m != n {
		panic(c.mistakef(at, "%s has %d entries but %s has %d; dot needs as many in both", spell(args[0].at), m, spell(args[1].at), n))
	}
	if args[0].items == nil && args[1].items == nil {
		x := c.aligned(at, args...)
		return value{node: c.g.Sum(c.g.Mul(x[0], x[1]), x[0].Length)}
	}
	x, total := c.aligned(at, append(c.items(args[0]), c.items(args[1])...)...), c.g.Number(0)
	for i := range len(x) / 2 {
		total = c.g.Add(total, c.g.Mul(x[i], x[len(x)/2+i]))
	}
	return value{node: total}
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
