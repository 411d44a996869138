package expression

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/lanes"
)

func (s evaluator) call(at ast.Node, name string, arguments []ast.Node) (Value, error) {
	if name == "pad" {
		return s.pad(at, arguments)
	}
	f, known := Functions[name]
	switch n := len(arguments); {
	case !known:
		names := append(slices.Sorted(maps.Keys(Functions)), "pad")
		return nil, Errorf(at, "unknown function %q; %s", name, spelling.Hint(name, names))
	case n < len(f.Arguments) || n > f.Most:
		return nil, Errorf(at, "%s has the wrong number of arguments, %d; write %[1]s(%[3]s)", name, n, f.Signature)
	}
	x := make([]float64, len(arguments))
	for i, argument := range arguments {
		var err error
		if x[i], err = s.number(argument); err != nil {
			return nil, err
		}
	}
	if y, ok := s.result(f.of(x)); ok {
		return y, nil
	}
	return nil, Errorf(at, "%s of %v is not a finite number", name, x)
}

func (f Function) of(x []float64) float64 {
	y := lanes.Vec{0}
	switch last := len(x) - 1; {
	case len(x) > len(f.Arguments):
		return f.of([]float64{f.of(x[:last]), x[last]})
	case f.Unary != nil:
		f.Unary(y, x)
	case f.Binary != nil:
		f.Binary(y, x[:1], x[1:])
	default:
		body := evaluator{inFunction: true}
		for i, name := range f.Arguments {
			body.Scope = append(body.Scope, Binding{name, Number(x[i])})
		}
		y[0], _ = body.number(f.Body()) // Only a result that is not finite could be an error.
	}
	return y[0]
}

func (s evaluator) pad(at ast.Node, arguments []ast.Node) (Value, error) {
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
