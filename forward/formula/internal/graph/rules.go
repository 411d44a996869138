package graph

import (
	"math"
	"slices"
)

// The rules of the ops. They are given out here because they apply ops themselves.
func init() {
	for op, r := range map[*Op]rule{
		opAdd: func(a adjoint, _ *Node, _ int) adjoint { return a },
		opSub: func(a adjoint, _ *Node, i int) adjoint { return a.by(float64(1 - 2*i)) },
		opMul: productRule, opMulAdd: productRule,
		opMulNoNaN: func(a adjoint, n *Node, i int) adjoint { return productRule(a, n, i).mask() },
		opDiv:      quotientRule,
		opPow:      powerRule, Mod: remainderRule, opEither: eitherRule, Max: maxRule, LogAddExp: logAddExpRule,
		opLess: flat, AtMost: flat, Equal: flat, Floor: flat, opShift: flat,

		Abs:  slope(func(g *Graph, x, _ *Node) *Node { return g.Either(g.Less(x, g.Number(0)), g.Number(-1), g.Number(1)) }),
		Sqrt: func(a adjoint, n *Node, _ int) adjoint { return a.by(0.5).over(n) },

		Exp:                slope(func(_ *Graph, _, y *Node) *Node { return y }),
		Expm1:              slope(func(g *Graph, x, _ *Node) *Node { return g.Apply(Exp, x) }),
		Log:                logRule(1),
		Functions["log2"]:  logRule(math.Log2E),
		Functions["log10"]: logRule(math.Log10E),
		Log1p:              func(a adjoint, n *Node, _ int) adjoint { return a.over(a.g.Add(a.g.Number(1), n.args[0])) },
		Functions["log1p_square"]: func(a adjoint, n *Node, _ int) adjoint {
			return a.by(2).times(n.args[0]).over(a.g.onePlusSquare(n.args[0]))
		},

		Functions["sin"]:  slope(func(g *Graph, x, _ *Node) *Node { return g.Apply(Functions["cos"], x) }),
		Functions["cos"]:  slope(func(g *Graph, x, _ *Node) *Node { return g.Neg(g.Apply(Functions["sin"], x)) }),
		Functions["atan"]: func(a adjoint, n *Node, _ int) adjoint { return a.over(a.g.onePlusSquare(n.args[0])) },

		LogPhi:                            slope(func(g *Graph, x, _ *Node) *Node { return g.Apply(opLogPhiSlope, x) }),
		Lgamma:                            slope(func(g *Graph, x, _ *Node) *Node { return g.Apply(opDigamma, x) }),
		Functions["log_rising_factorial"]: logRisingRule,

		// A stiff solver's adjoint differentiates derivatives.
		opDivNoNaN:    quotientRule,
		opLogistic:    slope(func(g *Graph, x, y *Node) *Node { return g.Mul(y, g.Apply(opLogistic, g.Neg(x))) }),
		opLogPhiSlope: slope(func(g *Graph, x, y *Node) *Node { return g.Neg(g.Mul(y, g.Add(x, y))) }),

		// The adjoint of a packed probability is by its log.
		opPack:        func(a adjoint, _ *Node, _ int) adjoint { return a.mask() },
		opLogOfPacked: func(a adjoint, _ *Node, _ int) adjoint { return a },
	} {
		op.rule = r
	}
}

// slope returns the rule of a function y of one number x, given its derivative.
func slope(derivative func(g *Graph, x, y *Node) *Node) rule {
	return func(a adjoint, n *Node, _ int) adjoint { return a.times(derivative(a.g, n.args[0], n)) }
}

// flat is the rule of a function that is constant between its jumps.
func flat(adjoint, *Node, int) adjoint { return adjoint{} }

// productRule is that of x·y, and of x·y + z.
func productRule(a adjoint, n *Node, i int) adjoint {
	switch {
	case i == 2:
		return a
	case n.args[0] != n.args[1]:
		return a.times(n.args[1-i])
	case i == 0:
		return a.by(2).times(n.args[0])
	}
	return adjoint{}
}

func quotientRule(a adjoint, n *Node, i int) adjoint {
	if i == 1 {
		a = a.by(-1).times(n)
	}
	return a.over(n.args[1])
}

func powerRule(a adjoint, n *Node, i int) adjoint {
	if i == 0 {
		return a.times(n).times(n.args[1]).over(n.args[0])
	}
	return a.times(a.g.MulNoNaN(n, a.g.Apply(Log, n.args[0])))
}

func remainderRule(a adjoint, n *Node, i int) adjoint {
	if i == 0 {
		return a
	}
	return a.times(a.g.Sub(n, n.args[0])).over(n.args[1])
}

func eitherRule(a adjoint, n *Node, i int) adjoint {
	switch {
	case i == 0:
		return adjoint{}
	case n.args[3-i].Is(math.Inf(-1)):
		// Where the other branch is taken, either the adjoint is 0 already or the result is not finite.
		return a
	}
	return a.where(n.args[0], i == 1)
}

// maxRule splits a tie evenly, which is exact for a smooth function of max(x, y) and min(x, y).
func maxRule(a adjoint, n *Node, i int) adjoint {
	g, x, other := a.g, n.args[i], n.args[1-i]
	if other.Level < PerRun {
		return a.where(g.Less(x, other), false)
	}
	return a.by(0.5).times(g.Add(g.Less(other, x), g.Apply(AtMost, other, x))).mask()
}

func logAddExpRule(a adjoint, n *Node, i int) adjoint {
	a = a.times(a.g.Apply(opLogistic, a.g.Sub(n.args[i], n.args[1-i])))
	// Beside another that varies, as in a mixture, a term may overflow and do no harm.
	a.masked = a.masked || !slices.ContainsFunc(n.args, func(arg *Node) bool { return arg.Level == Constant })
	return a
}

func logRule(factor float64) rule {
	return func(a adjoint, n *Node, _ int) adjoint { return a.by(factor).over(n.args[0]) }
}

func logRisingRule(a adjoint, n *Node, i int) adjoint {
	if i == 0 {
		return a.times(a.g.Apply(opDigammaRise, n.args...))
	}
	return a.times(a.g.Apply(opDigamma, a.g.Add(n.args[0], n.args[1])))
}

func (g *Graph) onePlusSquare(x *Node) *Node { return g.Apply(opMulAdd, x, x, g.Number(1)) }
