package graph

import "slices"

// Affine reports whether x is a constant plus a linear function of the PerRun inputs.
func Affine(x *Node) bool {
	for _, n := range ancestry(x) {
		if n.Level == PerRun && !affineInArguments(n) {
			return false
		}
	}
	return true
}

func affineInArguments(n *Node) bool {
	fixed := func(i int) bool { return n.args[i].Level < PerRun }
	switch {
	case n.op == opMul, n.op == opMulNoNaN, n.op == opMulAdd, n.kind == dotProduct:
		return fixed(0) || fixed(1)
	case n.op == opDiv, n.kind == recurrence:
		return fixed(1)
	case n.op == opEither:
		return fixed(0)
	}
	return n.op == opAdd || n.op == opSub || n.kind == leaf || n.kind == selection || n.kind == stack
}

// HasData reports whether x is computed from a vector that no run changes.
// The conditions by which [Graph.Join] puts vectors together do not count.
func HasData(x *Node) bool {
	for _, n := range ancestry(x) {
		args := n.args
		if n.op == opEither {
			args = args[1:]
		}
		if slices.ContainsFunc(args, func(arg *Node) bool { return arg.Level < PerRun && !arg.Scalar() }) {
			return true
		}
	}
	return false
}
