package expression

import (
	"math"
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/lanes"
)

// Functions holds the functions of numbers that settings and formulas share, by name.
var Functions = byName(
	unary("abs(x)", lanes.Abs),
	unary("floor(x)", lanes.Floor),
	unary("sqrt(x)", lanes.Sqrt),
	binary("max(x, y, ...)", lanes.Max),
	Define("min(x, y, ...)", "-max(-x, -y)"),
	Define("ceil(x)", "0 - floor(-x)"),
	Define("sign(x)", "(x > 0) - (x < 0)"),
	Define("round(x)", "sign(x) * (floor(abs(x)) + (abs(x) - floor(abs(x)) >= 0.5))"),
	Define("pow(x, y)", "x ^ y"),
	Define("square(x)", "x ^ 2"),

	unary("exp(x)", lanes.Exp),
	unary("expm1(x)", lanes.Expm1),
	unary("log(x)", lanes.Log),
	unary("log2(x)", lanes.Log2),
	unary("log10(x)", lanes.Log10),
	unary("log1p(x)", lanes.Log1p),
	unary("log1p_square(x)", lanes.Log1pSquare),
	binary("log_add_exp(x, y)", lanes.LogAddExp),
	Define("log_sum_exp(x, y, ...)", "log_add_exp(x, y)"),
	Define("log1m(x)", "log1p(-x)"),
	Define("log1p_exp(x)", "log_add_exp(0, x)"),
	Define("log1m_exp(x)", "x > -1 ? log(-expm1(x)) : log1p(0 - exp(x))"),
	Define("log_diff_exp(x, y)", "y < -1e308 ? x : x + log1m_exp(y - x)"),
	Define("log_mix(w, x, y)", "log_add_exp(log(w) + x, log1m(w) + y)"),

	unary("log_Phi(x)", lanes.LogPhi),
	Define("Phi(x)", "exp(log_Phi(x))"),
	Define("logit(p)", "log(p / (1 - p))"),
	Define("inv_logit(x)", "1 / (1 + exp(-x))"),
	Define("log_inv_logit(x)", "-log1p_exp(-x)"),

	unary("sin(x)", lanes.Sin),
	unary("cos(x)", lanes.Cos),
	unary("atan(x)", lanes.Atan),
	Define("tan(x)", "sin(x) / cos(x)"),
	Define("sinh(x)", "(expm1(x) - expm1(-x)) / 2"),
	Define("cosh(x)", "(exp(x) + exp(-x)) / 2"),
	Define("tanh(x)", "(1 - 2 * (x < 0)) * -expm1(-2 * abs(x)) / (2 + expm1(-2 * abs(x)))"),

	unary("lgamma(x)", lanes.Lgamma),
	binary("log_rising_factorial(a, n)", lanes.LogRising),
	Define("lbeta(a, b)", "lgamma(min(a, b)) - log_rising_factorial(max(a, b), min(a, b))"),
	Define("lchoose(n, k)", "log_rising_factorial(max(k, n - k) + 1, min(k, n - k)) - lgamma(min(k, n - k) + 1)"),
)

// A Function is a kernel of one or two numbers, or else an expression in its arguments.
// One that is given more numbers than it has Arguments takes them in from the left.
type Function struct {
	Head
	Unary  func(dst, x lanes.Vec)
	Binary func(dst, x, y lanes.Vec)
	Body   func() ast.Node
}

// A Head is how a call is written, such as "pow(x, y)" or "max(x, y, ...)".
type Head struct {
	Name, Signature string
	Arguments       []string
	// Most is the largest number of arguments that a call may have.
	Most int
}

// ParseHead takes a head apart.
func ParseHead(text string) (h Head) {
	h.Name, h.Signature, _ = strings.Cut(strings.TrimSuffix(text, ")"), "(")
	named, more := strings.CutSuffix(h.Signature, "...")
	h.Arguments = strings.Fields(strings.ReplaceAll(named, ",", ""))
	if h.Most = len(h.Arguments); more {
		h.Most = math.MaxInt
	}
	return h
}

func unary(head string, kernel func(dst, x lanes.Vec)) Function {
	return Function{Head: ParseHead(head), Unary: kernel}
}

func binary(head string, kernel func(dst, x, y lanes.Vec)) Function {
	return Function{Head: ParseHead(head), Binary: kernel}
}

// Define returns the function that an expression in its arguments gives.
func Define(head, body string) Function { return Function{Head: ParseHead(head), Body: Lazily(body)} }

// Lazily reads an expression of ours when it is first needed, so that it costs nothing at start-up.
func Lazily(text string) func() ast.Node {
	return sync.OnceValue(func() ast.Node {
		parsed, err := Parse(text)
		if err != nil {
			panic(err)
		}
		return parsed.Root
	})
}

func byName(functions ...Function) map[string]Function {
	table := map[string]Function{}
	for _, f := range functions {
		table[f.Name] = f
	}
	return table
}
