package formula

import (
	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

type operator func(g *graph.Graph, x, y *graph.Node) *graph.Node

var arithmetic = map[string]operator{
	"+": (*graph.Graph).Add, "-": (*graph.Graph).Sub, "*": (*graph.Graph).Mul, "/": (*graph.Graph).Div,
	"^": (*graph.Graph).Pow, "**": (*graph.Graph).Pow,
	"%": func(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Apply(graph.Mod, x, y) },
}

// conditions give 1 for true and 0 for false.
var conditions = map[string]operator{
	"<":   (*graph.Graph).Less,
	">":   func(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Less(y, x) },
	"<=":  func(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Apply(graph.AtMost, x, y) },
	">=":  func(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Apply(graph.AtMost, y, x) },
	"==":  func(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Apply(graph.Equal, x, y) },
	"!=":  func(g *graph.Graph, x, y *graph.Node) *graph.Node { return not(g, g.Apply(graph.Equal, x, y)) },
	"and": and, "&&": and, "or": or, "||": or,
}

func not(g *graph.Graph, x *graph.Node) *graph.Node { return g.Either(x, g.Number(0), g.Number(1)) }

func truth(g *graph.Graph, x *graph.Node) *graph.Node { return g.Either(x, g.Number(1), g.Number(0)) }

func and(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Either(x, truth(g, y), g.Number(0)) }

func or(g *graph.Graph, x, y *graph.Node) *graph.Node { return g.Either(x, g.Number(1), truth(g, y)) }

func (c *compiler) unary(n *ast.UnaryNode) value {
	v := c.compile(n.Node)
	switch x := c.numbers(v); n.Operator {
	case "-":
		return shaped(c.g.Neg(x), v)
	case "+":
		return shaped(x, v)
	default:
		return shaped(not(c.g, x), v)
	}
}

func (c *compiler) binary(n *ast.BinaryNode) value {
	left, right := c.compile(n.Left), c.compile(n.Right)
	return shaped(c.operate(n, left, right), left, right)
}

func (c *compiler) operate(n *ast.BinaryNode, left, right value) *graph.Node {
	switch operate, test := arithmetic[n.Operator], conditions[n.Operator]; {
	case n.Operator == "..":
		return c.sequence(left, right)
	case (n.Operator == "==" || n.Operator == "!=") && (left.text != nil || right.text != nil):
		if right.text == nil {
			left, right = right, left
		}
		return test(c.g, c.matches(left, *right.text), c.g.Number(1))
	case test != nil:
		x := c.aligned(n, left, right)
		return c.noteJump(test(c.g, x[0], x[1]))
	case operate != nil:
		x := c.aligned(n, left, right)
		if !c.guarded && max(x[0].Level, x[1].Level) == graph.PerRun {
			c.finite(left)
			c.finite(right)
		}
		y := operate(c.g, x[0], x[1])
		if n.Operator == "%" {
			c.noteJump(y)
		}
		return y
	}
	panic(c.mistakef(n, "the operator %s is not supported; use + - * / %% ^ .., comparisons, and, or, not", n.Operator))
}

// conditional compiles a ? b : c. If a is one constant, only the branch that it takes must make sense.
func (c *compiler) conditional(n *ast.ConditionalNode) value {
	condition := c.compile(n.Cond)
	if x := c.numbers(condition); x.Is(0) {
		return c.compile(n.Exp2)
	} else if x.Level == graph.Constant && x.Scalar() {
		return c.compile(n.Exp1)
	}
	guarded := c.frame
	guarded.guarded = true
	defer c.enter(guarded)()
	operands := []value{condition, c.compile(n.Exp1), c.compile(n.Exp2)}
	x := c.aligned(n, operands...)
	return shaped(c.g.Either(x[0], x[1], x[2]), operands...)
}

// isCondition reports whether an expression is true or false, rather than a number.
func isCondition(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryNode:
		return conditions[n.Operator] != nil
	case *ast.UnaryNode:
		return n.Operator == "not" || n.Operator == "!"
	}
	return false
}
