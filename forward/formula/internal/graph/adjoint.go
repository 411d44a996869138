package graph

import "slices"

// An adjoint is the derivative of a result by each row of a node, as a scalar scale times
// rows, which is a vector or the number 1. Kept apart, scalar factors cost nothing for each row.
// The zero adjoint has no scale.
type adjoint struct {
	g           *Graph
	scale, rows *Node
	// masked is set if the result may not use some rows of the node, as of a branch that is not
	// taken. They may then be infinite or NaN, and their adjoint of 0 must stay 0.
	masked bool
}

// A rule returns what passes from the adjoint of n to its argument i.
type rule func(a adjoint, n *Node, i int) adjoint

// node returns the adjoint as one node. A scalar stands for all rows.
func (a adjoint) node() *Node { return a.g.Mul(a.scale, a.rows) }

// with returns the adjoint with other rows.
func (a adjoint) with(rows *Node) adjoint {
	if a.rows = rows; rows.Scalar() {
		a.scale, a.rows = a.node(), a.g.Number(1)
	} else if scaled(rows) {
		a.scale, a.rows = a.g.Mul(a.scale, rows.args[0]), rows.args[1]
	}
	return a
}

// exposed moves into rows all that may be 0, so that an operation on rows can see it.
func (a adjoint) exposed() adjoint {
	if a.scale.Level > Constant || a.scale.Is(0) {
		a.scale, a.rows = a.g.Number(1), a.node()
	}
	return a
}

func (a adjoint) by(x float64) adjoint { return a.times(a.g.Number(x)) }

func (a adjoint) times(x *Node) adjoint {
	switch g := a.g; {
	case (a.rows.op == opDiv || a.rows.op == opDivNoNaN) && a.rows.args[1] == x:
		return a.with(a.rows.args[0])
	case a.masked && (x.Level > Constant || !x.Bounds.finite()):
		a = a.exposed()
		return a.with(g.MulNoNaN(a.rows, x))
	case x.Scalar():
		a.scale = g.Mul(a.scale, x)
		return a
	case scaled(x):
		return a.times(x.args[0]).times(x.args[1])
	default:
		return a.with(g.Mul(a.rows, x))
	}
}

// over divides by x, and gives 0 where x is 0. A node that is exactly 0, as a dose
// of 0 makes dose/b, is so for all parameters nearby, and so has no derivative to pass on.
func (a adjoint) over(x *Node) adjoint {
	g := a.g
	divide := func(y *Node) *Node { return g.Apply(opDivNoNaN, y, x) }
	if x.Bounds.Low > 0 || x.op == Exp || x.kind == leaf && x.Level == PerRun && x.Bounds.Low == 0 {
		divide = func(y *Node) *Node { return g.Div(y, x) }
	}
	switch {
	case x.Level == Constant:
		return a.times(divide(g.Number(1)))
	case a.masked:
		a = a.exposed()
		return a.with(g.Apply(opDivNoNaN, a.rows, x))
	case x.Scalar():
		a.scale = divide(a.scale)
		return a
	}
	return a.with(divide(a.rows))
}

// where keeps the rows in which the condition is as wanted.
func (a adjoint) where(condition *Node, wanted bool) adjoint {
	yes, no := a.rows, a.g.Number(0)
	if !wanted {
		yes, no = no, yes
	}
	return a.with(a.g.Either(condition, yes, no)).mask()
}

func (a adjoint) mask() adjoint {
	a.masked = true
	return a
}

// summed returns the adjoint of a scalar that stood for so many rows.
func (a adjoint) summed(rows int) adjoint {
	if a.rows.Scalar() {
		return a.by(float64(rows))
	}
	return a.with(a.g.longSum(a.rows))
}

// slice returns the adjoint of the rows from first up to, but without, end.
func (a adjoint) slice(first, end int) adjoint {
	if a.rows.Scalar() {
		return a
	}
	return a.with(a.g.rowsOf(a.rows, first, end))
}

// total adds up adjoints, of which there is at least one.
func total(parts []adjoint) adjoint {
	g := parts[0].g
	var distinct []adjoint
	for _, a := range parts {
		if i := slices.IndexFunc(distinct, func(b adjoint) bool { return b.rows == a.rows }); i >= 0 {
			distinct[i].scale = g.Add(distinct[i].scale, a.scale)
		} else {
			distinct = append(distinct, a)
		}
	}
	// A scale of 1 or -1 goes first, so that each further part takes one fused operation.
	if i := slices.IndexFunc(distinct, func(a adjoint) bool { return a.scale.Is(1) || a.scale.Is(-1) }); i > 0 {
		distinct[0], distinct[i] = distinct[i], distinct[0]
	}
	sum := distinct[0]
	sum.masked = slices.ContainsFunc(parts, func(a adjoint) bool { return a.masked })
	if !sum.scale.Is(-1) && slices.ContainsFunc(distinct, func(a adjoint) bool { return a.scale != sum.scale }) {
		sum.scale, sum.rows = g.Number(1), sum.node()
	}
	for _, a := range distinct[1:] {
		switch {
		case a.scale == sum.scale:
			sum.rows = g.Add(sum.rows, a.rows)
		case sum.scale.Is(-1):
			sum.rows = g.Add(sum.rows, a.by(-1).node())
		default:
			sum.rows = g.Add(sum.rows, a.node())
		}
	}
	return sum.with(sum.rows)
}
