package expression

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/lanes"
)

var arithmetic = map[string]func(x, y float64) float64{
	"+":  func(x, y float64) float64 { return x + y },
	"-":  func(x, y float64) float64 { return x - y },
	"*":  func(x, y float64) float64 { return x * y },
	"/":  func(x, y float64) float64 { return x / y },
	"%":  math.Mod,
	"^":  power,
	"**": power,
}

var comparisons = map[string]func(x, y float64) bool{
	"==": func(x, y float64) bool { return x == y },
	"!=": func(x, y float64) bool { return x != y },
	"<":  func(x, y float64) bool { return x < y },
	"<=": func(x, y float64) bool { return x <= y },
	">":  func(x, y float64) bool { return x > y },
	">=": func(x, y float64) bool { return x >= y },
}

// decidedBy gives, for each logical operator, the truth of the left side that
// makes the right side irrelevant.
var decidedBy = map[string]bool{"and": false, "&&": false, "or": true, "||": true}

func (s evaluator) unary(n *ast.UnaryNode) (Value, error) {
	x, err := s.number(n.Node)
	switch {
	case err != nil:
		return nil, err
	case n.Operator == "-":
		return Number(0 - x), nil
	case n.Operator == "+":
		return Number(x), nil
	default:
		return Truth(x == 0), nil
	}
}

func (s evaluator) binary(n *ast.BinaryNode) (Value, error) {
	left, err := s.evaluate(n.Left)
	if err != nil {
		return nil, err
	}
	if text, ok := left.(Text); ok && (n.Operator == "==" || n.Operator == "!=") {
		return s.compareText(text, n)
	}
	x, err := asNumber(n.Left, left)
	if err != nil {
		return nil, err
	}
	decisive, logical := decidedBy[n.Operator]
	if logical && (x != 0) == decisive {
		return Truth(decisive), nil
	}
	y, err := s.number(n.Right)
	switch operate, compare := arithmetic[n.Operator], comparisons[n.Operator]; {
	case err != nil:
		return nil, err
	case logical:
		return Truth(y != 0), nil
	case compare != nil:
		return Truth(compare(x, y)), nil
	case operate == nil:
		return nil, Errorf(n, "the operator %s is not supported; use + - * / %% ^, comparisons, and, or, not", n.Operator)
	default:
		if z, ok := s.result(operate(x, y)); ok {
			return z, nil
		}
		return nil, Errorf(n, "%v %s %v is not a finite number", Number(x), n.Operator, Number(y))
	}
}

func (s evaluator) compareText(left Text, n *ast.BinaryNode) (Value, error) {
	value, err := s.evaluate(n.Right)
	if err != nil {
		return nil, err
	}
	right, ok := value.(Text)
	if !ok {
		return nil, Errorf(n, "the text %q can be compared only with a text; put %v in quotes", left, value)
	}
	return Truth((left == right) == (n.Operator == "==")), nil
}

// Finite returns x as a Number, and whether it is finite. Zero loses its sign,
// so that equal settings have equal labels and keys.
func Finite(x float64) (Number, bool) {
	if x == 0 {
		return 0, true
	}
	return Number(x), !math.IsNaN(x) && !math.IsInf(x, 0)
}

// power is x^y. A whole exponent needs only products, so that 10^5 is exact.
func power(x, y float64) float64 {
	switch {
	case y < 0:
		return 1 / power(x, -y)
	case y == 0.5:
		return math.Sqrt(x)
	case y != math.Trunc(y):
		z := lanes.Vec{x}
		lanes.Pow(z, z, lanes.Vec{y})
		return z[0]
	}
	product := 1.0
	for ; y > 0; x, y = x*x, math.Floor(y/2) {
		if math.Mod(y, 2) == 1 {
			product *= x
		}
	}
	return product
}
