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

func init() {
	for name, op := range map[string]*graph.Op{
		"abs": graph.Abs, "floor": graph.Floor, "sqrt": graph.Sqrt, "exp": graph.Exp, "expm1": graph.Expm1,
		"log": graph.Log, "log1p": graph.Log1p, "sin": graph.Sin, "cos": graph.Cos, "atan": graph.Atan,
		"lgamma": graph.Lgamma, "log_rising_factorial": graph.LogRising, "log_Phi": graph.LogPhi, "log_add_exp": graph.LogAddExp,
	} {
		rowWise(name, []string{"x", "x, y"}[op.Arity-1], func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.Apply(op, x...) })
	}
	rowWise("multiply_no_nan", "weight, x", func(g *graph.Graph, x []*graph.Node) *graph.Node { return g.MulNoNaN(x[0], x[1]) })
	functions["weigh"] = functions["multiply_no_nan"]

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
	name, signature, names := splitHead(head)
	parsed := lazily(body)
	functions[name] = function{signature, len(names), len(names), func(c *compiler, at ast.Node, args []value) value {
		return value{node: c.expand(at, parsed(), bind(names, c.aligned(at, args...)))}
	}}
}

// splitHead takes apart a head such as "pow(x, y)".
func splitHead(head string) (name, signature string, arguments []string) {
	name, signature, _ = strings.Cut(strings.TrimSuffix(head, ")"), "(")
	return name, signature, strings.Fields(strings.ReplaceAll(signature, ",", ""))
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
		return value{node: c.logDensityCall(at, arguments)}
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
