package expression

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/spelling"
)

// Evaluate returns the expression's value, in which every number is finite.
// Its error is an [*Error].
func (e *Expression) Evaluate(scope Scope) (Value, error) {
	return evaluator{Scope: scope}.evaluate(e.Root)
}

type evaluator struct {
	Scope
	// inFunction is set in the body of a function, which may pass through infinity on its way to a finite value.
	inFunction bool
}

// result returns x as a Number, and whether it may stand.
func (s evaluator) result(x float64) (Number, bool) {
	y, finite := Finite(x)
	return y, finite || s.inFunction
}

func (s evaluator) evaluate(node ast.Node) (Value, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return Number(n.Value), nil
	case *ast.FloatNode:
		return Number(n.Value), nil
	case *ast.BoolNode:
		return Truth(n.Value), nil
	case *ast.StringNode:
		return Text(n.Value), nil
	case *ast.IdentifierNode:
		return s.name(n)
	case *ast.ArrayNode:
		return s.list(n.Nodes)
	case *ast.MemberNode:
		return s.index(n)
	case *ast.UnaryNode:
		return s.unary(n)
	case *ast.BinaryNode:
		return s.binary(n)
	case *ast.ConditionalNode:
		return s.conditional(n)
	}
	if name, arguments, ok := Call(node); ok {
		return s.call(node, name, arguments)
	}
	return nil, Errorf(node, "this syntax is not supported; use numbers, names, lists, arithmetic, comparisons, functions and a ? b : c")
}

func (s evaluator) number(node ast.Node) (float64, error) {
	value, err := s.evaluate(node)
	if err != nil {
		return 0, err
	}
	return asNumber(node, value)
}

func asNumber(at ast.Node, value Value) (float64, error) {
	x, ok := value.(Number)
	if !ok {
		return 0, Errorf(at, "a number is needed here, not %q", value)
	}
	return float64(x), nil
}

func (s evaluator) name(n *ast.IdentifierNode) (Value, error) {
	switch value := s.Lookup(n.Value); {
	case value != nil:
		return value, nil
	case n.Value == "pi":
		return Number(math.Pi), nil
	case len(s.Scope) == 0:
		return nil, Errorf(n, "unknown name %q; give a number, or define the name in the targets' cases or grid", n.Value)
	default:
		return nil, Errorf(n, "unknown name %q; %s", n.Value, spelling.Hint(n.Value, s.Names()))
	}
}

func (s evaluator) list(nodes []ast.Node) (List, error) {
	items := make([]Value, len(nodes))
	for i, node := range nodes {
		var err error
		if items[i], err = s.evaluate(node); err != nil {
			return List{}, err
		}
	}
	return List{Items: items}, nil
}

func (s evaluator) index(n *ast.MemberNode) (Value, error) {
	value, err := s.evaluate(n.Node)
	if err != nil {
		return nil, err
	}
	list, ok := value.(List)
	if !ok {
		return nil, Errorf(n, "only a list has items, and %q is none", value)
	}
	i, err := s.number(n.Property)
	if err != nil {
		return nil, err
	}
	if i != math.Trunc(i) || i < 1 || i > float64(len(list.Items)) {
		return nil, Errorf(n.Property, "the index is %v; give a whole number from 1 to %d", Number(i), len(list.Items))
	}
	return list.Items[int(i)-1], nil
}

func (s evaluator) conditional(n *ast.ConditionalNode) (Value, error) {
	condition, err := s.number(n.Cond)
	switch {
	case err != nil:
		return nil, err
	case condition != 0:
		return s.evaluate(n.Exp1)
	default:
		return s.evaluate(n.Exp2)
	}
}
