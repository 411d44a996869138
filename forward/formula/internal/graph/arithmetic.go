package graph

import "math"

// Apply applies op to each row of its arguments. If the rows only repeat those of
// shorter vectors, as in log(sigma[group]), it works on these instead.
func (g *Graph) Apply(op *Op, args ...*Node) *Node {
	if sources, ix := commonSelection(args); ix != nil {
		return g.selectRows(g.Apply(op, sources...), ix)
	}
	var simpler *Node
	switch x := args[0]; {
	case op == Log:
		simpler = g.logOf(x)
	case op == Log1p && x.op == opMul && x.args[0].Is(-1):
		simpler = g.logOfComplement(x.args[1])
	case op == Log1p && x.op == Exp:
		simpler = g.Apply(LogAddExp, g.Number(0), x.args[0])
	}
	if simpler != nil {
		return simpler
	}
	return g.add(&Node{kind: elementwise, op: op, args: args, Length: Longest(args...), Bounds: op.bounds(args...)})
}

// Add returns x + y.
func (g *Graph) Add(x, y *Node) *Node {
	switch {
	case x.Is(0):
		return y
	case y.Is(0):
		return x
	case fusable(y, x):
		return g.Apply(opMulAdd, y.args[0], y.args[1], x)
	case fusable(x, y):
		return g.Apply(opMulAdd, x.args[0], x.args[1], y)
	}
	return g.Apply(opAdd, x, y)
}

// fusable reports whether x is a product that is computed as often as its sum with y.
func fusable(x, y *Node) bool { return x.op == opMul && x.Length >= y.Length && x.Level >= y.Level }

// Sub returns x - y.
func (g *Graph) Sub(x, y *Node) *Node {
	switch {
	case y.Is(0):
		return x
	case fusable(y, x) && cheaper(y.args[0], y), y.Level == Constant && fusable(x, y):
		return g.Add(x, g.Neg(y))
	}
	return g.Apply(opSub, x, y)
}

// Neg returns -x.
func (g *Graph) Neg(x *Node) *Node { return g.Mul(g.Number(-1), x) }

// cheaper reports whether x is computed less often than y.
func cheaper(x, y *Node) bool {
	if x.Scalar() != y.Scalar() {
		return x.Scalar()
	}
	return x.Level < y.Level
}

// scaled reports whether x is a scalar times something that costs more.
func scaled(x *Node) bool { return x.op == opMul && x.args[0].Scalar() && cheaper(x.args[0], x) }

// Mul returns x·y. It puts the cheaper factor first, and draws scalar factors together.
func (g *Graph) Mul(x, y *Node) *Node {
	if cheaper(y, x) {
		x, y = y, x
	}
	switch {
	case x.Is(1):
		return y
	case y.Is(1):
		return x
	case x == y && scaled(x):
		return g.Mul(g.Mul(x.args[0], x.args[0]), g.Mul(x.args[1], x.args[1]))
	case x.Scalar() && cheaper(x, y) && scaled(y):
		return g.Mul(g.Mul(x, y.args[0]), y.args[1])
	}
	return g.Apply(opMul, x, y)
}

// Div returns x/y, as a product if the reciprocal is needed less often than the quotient.
func (g *Graph) Div(x, y *Node) *Node {
	switch {
	case cheaper(y, x) && max(x.Level, y.Level) == PerRun,
		groupingOf(y) != grouping{} && !x.Scalar() && groupingOf(x) != groupingOf(y):
		return g.Mul(g.Div(g.Number(1), y), x)
	case !y.Scalar() && scaled(y) && y.args[1].Level < y.Level:
		return g.Div(g.Div(x, y.args[1]), y.args[0])
	}
	return g.Apply(opDiv, x, y)
}

// MulNoNaN returns weight·x, where a weight of 0 gives 0 even if x is infinite.
func (g *Graph) MulNoNaN(weight, x *Node) *Node {
	switch {
	case weight.Is(0) && x.Scalar():
		return weight
	case x.Level == Constant && x.Bounds.finite(), weight.Bounds.Low > 0, weight.Bounds.High < 0:
		return g.Mul(weight, x)
	}
	return g.Apply(opMulNoNaN, weight, x)
}

// Pow returns xʸ. A small whole power needs only products.
func (g *Graph) Pow(x, y *Node) *Node {
	const mostProducts = 64
	if y.Level != Constant || !y.Scalar() {
		return g.Apply(opPow, x, y)
	}
	switch n := y.Values[0]; {
	case n == 0.5:
		return g.Apply(Sqrt, x)
	case n == 1:
		return x
	case n == 0 || n != math.Trunc(n) || math.Abs(n) > mostProducts:
		return g.Apply(opPow, x, y)
	case n < 0:
		return g.Div(g.Number(1), g.Pow(x, g.Number(-n)))
	case int(n)%2 == 1:
		return g.Mul(x, g.Pow(x, g.Number(n-1)))
	default:
		root := g.Pow(x, g.Number(n/2))
		return g.Mul(root, root)
	}
}

// Less returns 1 where x < y, and 0 elsewhere.
func (g *Graph) Less(x, y *Node) *Node {
	if x.Bounds.Low >= y.Bounds.High {
		return g.Repeat(g.Number(0), Longest(x, y))
	}
	return g.Apply(opLess, x, y)
}

// Either returns no where condition is 0, and yes elsewhere.
func (g *Graph) Either(condition, yes, no *Node) *Node {
	if condition.Never() {
		return g.Repeat(no, Longest(condition, yes, no))
	}
	return g.Apply(opEither, condition, yes, no)
}

// Never reports whether the node is known to be 0 in every row.
func (n *Node) Never() bool { return n.Level == Constant && n.Bounds == Interval{} }
