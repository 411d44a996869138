package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// Recurrence returns y with y[t] = x[t] + factor[t]·y[t-1], and y[1] = x[1].
func (g *Graph) Recurrence(x, factor *Node) *Node {
	return g.add(&Node{kind: recurrence, args: []*Node{x, factor}, Length: Longest(x, factor), Bounds: ifNonNegative(x, factor)})
}

func (l *loop) recur(dst, x, factor *lanes.Vec) func() {
	last, width := l.p.rows(1), l.p.width
	l.before = append(l.before, func() { clear(last) })
	return func() { kernel.Recur(dst.Fold(width), x.Fold(width), factor.Fold(width), last) }
}

// recurrenceRule runs the recurrence backwards: the adjoint of x[t] is that of y[t], plus factor[t+1] times that of x[t+1].
func recurrenceRule(a adjoint, n *Node, i int) adjoint {
	g, factor, rows := a.g, n.args[1], n.Length
	if rows == 1 {
		return []adjoint{a, {}}[i]
	}
	backwards := Span(0, rows)
	slices.Reverse(backwards)
	if !factor.Scalar() {
		factor = g.pick(factor, slices.Concat(backwards[:1], backwards[:rows-1]))
	}
	byX := g.pick(g.Recurrence(g.pick(g.Repeat(a.rows, rows), backwards), factor), backwards)
	if a = a.with(byX); i == 0 {
		return a
	}
	return a.times(g.concatenate([]*Node{g.Number(0), g.rowsOf(n, 0, rows-1)}))
}
