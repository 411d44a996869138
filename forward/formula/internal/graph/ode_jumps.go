package graph

import (
	"math"
	"slices"
)

// A step that begins and ends outside a short dose would see nothing of it. So steps end wherever a
// comparison, floor, remainder, abs or max of the time switches, if its arguments are piecewise linear in that.

// untilJump returns the time until the next such switch, or nothing if the rates have none.
func (g *Graph) untilJump(ode ODE) []*Node {
	timed, stated := descendants([]*Node{ode.Time}, ode.Rates), descendants(ode.States, ode.Rates)
	slopes := map[*Node]*Node{ode.Time: g.Number(1)}
	var waits []*Node
	for _, n := range ancestry(ode.Rates...) {
		switch {
		case stated[n], n == ode.Time:
		case !timed[n]:
			slopes[n] = g.Number(0)
		case !slices.ContainsFunc(n.args, func(arg *Node) bool { return slopes[arg] == nil }):
			d := make([]*Node, len(n.args))
			for i, arg := range n.args {
				d[i] = slopes[arg]
			}
			slopes[n] = g.linearSlope(n, d)
			if wait := g.untilSwitch(n, d); wait != nil {
				waits = append(waits, wait)
			}
		}
	}
	if waits == nil {
		return nil
	}
	soonest := g.Number(math.Inf(-1))
	for _, wait := range waits {
		soonest = g.Apply(Max, soonest, g.MaxRow(g.Neg(wait)))
	}
	return []*Node{g.Neg(soonest)}
}

// linearSlope returns the slope of n, given those of its arguments, or nil unless n is piecewise linear in them.
func (g *Graph) linearSlope(n *Node, d []*Node) *Node {
	x := n.args
	switch {
	case !slices.ContainsFunc(d, func(slope *Node) bool { return !slope.Is(0) }), compares(n), n.op == Floor:
		return g.Number(0)
	case n.op == opAdd:
		return g.Add(d[0], d[1])
	case n.op == opSub:
		return g.Sub(d[0], d[1])
	case (n.op == opMul || n.op == opMulAdd) && (d[0].Is(0) || d[1].Is(0)):
		slope := g.Mul(x[0], d[1])
		if d[1].Is(0) {
			slope = g.Mul(d[0], x[1])
		}
		if n.op == opMulAdd {
			return g.Add(slope, d[2])
		}
		return slope
	case n.op == opDiv && d[1].Is(0):
		return g.Div(d[0], x[1])
	case n.op == Mod && d[1].Is(0):
		return d[0]
	case n.op == Abs:
		return g.Either(g.Less(x[0], g.Number(0)), g.Neg(d[0]), d[0])
	case n.op == Max:
		return g.Either(g.Less(x[0], x[1]), d[1], d[0])
	case n.op == opEither:
		return g.Either(x[0], d[1], d[2])
	case n.kind == selection:
		return g.selectRows(g.Repeat(d[0], x[0].Length), n.index)
	}
	return nil
}

func compares(n *Node) bool { return n.op == opLess || n.op == AtMost || n.op == Equal }

// untilSwitch returns the time until each row of n switches, which may be infinite, or nil if n is no switch.
func (g *Graph) untilSwitch(n *Node, d []*Node) *Node {
	switch x := n.args; {
	case n.op == opLess, n.op == AtMost, n.op == Max:
		return g.untilMeeting(x[0], x[1], g.Sub(d[0], d[1]))
	case n.op == Abs:
		return g.untilMeeting(x[0], g.Number(0), d[0])
	case n.op == Floor:
		return g.untilWhole(x[0], d[0])
	case n.op == Mod && d[1].Is(0):
		return g.untilWhole(g.Div(x[0], x[1]), g.Div(d[0], x[1]))
	}
	return nil
}

// untilMeeting returns the time until x, which gains on y at this speed, is past it by more than a rounding.
func (g *Graph) untilMeeting(x, y, speed *Node) *Node {
	wait, rounding := g.Div(g.Sub(y, x), speed), g.Apply(Abs, g.Div(g.Mul(g.Number(0x1p-50), y), speed))
	return g.Either(g.Apply(AtMost, g.Number(0), wait), g.Apply(Max, wait, rounding), g.Number(math.Inf(1)))
}

// untilWhole returns the time until the floor of x changes.
func (g *Graph) untilWhole(x, speed *Node) *Node {
	return g.untilMeeting(x, g.Add(g.Apply(Floor, x), g.Less(g.Number(0), speed)), speed)
}

// jumpsMove reports whether the rates may jump at a time that depends on the states or on
// a parameter. The derivative of each step knows nothing of how such a jump moves.
func jumpsMove(ode ODE) bool {
	fixed := map[*Node]bool{ode.Time: true}
	for i, local := range ode.Locals {
		fixed[local] = ode.ByGroup[i].Level < PerRun
	}
	var moving []*Node
	for _, n := range ancestry(ode.Rates...) {
		if n.kind == leaf && n.Level == PerRun && !fixed[n] {
			moving = append(moving, n)
		}
	}
	moves, changes := descendants(moving, ode.Rates), descendants(append([]*Node{ode.Time}, ode.States...), ode.Rates)
	return slices.ContainsFunc(ancestry(ode.Rates...), func(n *Node) bool {
		return moves[n] && changes[n] && (compares(n) || n.op == Floor || n.op == Mod)
	})
}
