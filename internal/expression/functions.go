package expression

import (
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/lanes"
)

// A function takes from fewest to most numbers.
type function struct {
	fewest, most int
	apply        func(x []float64) float64
}

func ofOne(f func(float64) float64) function {
	return function{1, 1, func(x []float64) float64 { return f(x[0]) }}
}

var functions = map[string]function{
	"abs":   ofOne(math.Abs),
	"ceil":  ofOne(math.Ceil),
	"exp":   ofOne(lanes.ExpOf),
	"log":   ofOne(lanes.LogOf),
	"floor": ofOne(math.Floor),
	"round": ofOne(math.Round),
	"sqrt":  ofOne(math.Sqrt),
	"pow":   {2, 2, func(x []float64) float64 { return power(x[0], x[1]) }},
	"min":   {2, math.MaxInt, slices.Min[[]float64]},
	"max":   {2, math.MaxInt, slices.Max[[]float64]},
}

func (s Scope) call(at ast.Node, name string, arguments []ast.Node) (Value, error) {
	if name == "pad" {
		return s.pad(at, arguments)
	}
	f, known := functions[name]
	switch n := len(arguments); {
	case !known:
		names := append(slices.Sorted(maps.Keys(functions)), "pad")
		return nil, Errorf(at, "unknown function %q; %s", name, spelling.Hint(name, names))
	case n < f.fewest:
		return nil, Errorf(at, "%s has too few arguments; give it %d", name, f.fewest)
	case n > f.most:
		return nil, Errorf(at, "%s has too many arguments; give it %d", name, f.most)
	}
	x := make([]float64, len(arguments))
	for i, argument := range arguments {
		var err error
		if x[i], err = s.number(argument); err != nil {
			return nil, err
		}
	}
	if y, ok := Finite(f.apply(x)); ok {
		return y, nil
	}
	return nil, Errorf(at, "%s of %v is not a finite number", name, x)
}

func (s Scope) pad(at ast.Node, arguments []ast.Node) (Value, error) {
	values, err := s.list(arguments)
	if err != nil {
		return nil, err
	}
	if len(values.Items) == 1 {
		if list, ok := values.Items[0].(List); ok {
			return List{Items: list.Items, Padded: true}, nil
		}
	}
	return nil, Errorf(at, "pad takes one list; write it like pad([-1, 1])")
}

// power is x^y. A whole exponent needs only products, so that 10^5 is exact.
func power(x, y float64) float64 {
	switch {
	case y < 0:
		return 1 / power(x, -y)
	case y == 0.5:
		return math.Sqrt(x)
	case y != math.Trunc(y):
		return lanes.ExpOf(y * lanes.LogOf(x))
	}
	product := 1.0
	for ; y > 0; x, y = x*x, math.Floor(y/2) {
		if math.Mod(y, 2) == 1 {
			product *= x
		}
	}
	return product
}
