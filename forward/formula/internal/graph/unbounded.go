package graph

import "slices"

// unbounded returns the set of the nodes that can be infinite where the result is finite. Such are the density of a
// mixture's component outside its support, log(dose/b) at a dose of 0, and the 1 + exp(-x) of a steep inv_logit(x).
func unbounded(order []*Node) map[*Node]bool {
	infinite, overflows, absorbed := map[*Node]bool{}, map[*Node]bool{}, map[*Node]bool{}
	for _, n := range order {
		anyArgument := func(set map[*Node]bool) bool {
			return slices.ContainsFunc(n.args, func(arg *Node) bool { return set[arg] })
		}
		switch {
		case n.Level == Constant:
			infinite[n] = !n.Bounds.finite()
		case n.op == Log && !n.Scalar() && n.args[0].kind != leaf, n.op == opDiv && slices.Contains(n.args[1].Values, 0):
			infinite[n] = true
		case n.op != opShift:
			infinite[n] = anyArgument(infinite)
		}
		for i, arg := range n.args {
			absorbed[arg] = absorbed[arg] || overflows[arg] && absorbs(n, i)
		}
		// The exponential of a parameter itself overflows nowhere that chains go. That of its product with data may.
		grows := (n.op == Exp || n.op == Expm1) && n.args[0].kind != leaf || n.op == opPow
		overflows[n] = n.kind == elementwise && (grows || anyArgument(overflows))
	}
	for n, is := range absorbed {
		infinite[n] = infinite[n] || is
	}
	return infinite
}

// absorbs reports whether n can be finite where its argument i is infinite, and an adjoint would then meet that infinity.
func absorbs(n *Node, i int) bool {
	if n.op == opDiv {
		// Dividing by an exponential cancels its derivative.
		return i == 1 && n.args[1].op != Exp
	}
	return n.kind == elementwise && !slices.Contains([]*Op{opAdd, opSub, opMul, opMulAdd, Log, Log1p, Sqrt}, n.op)
}
