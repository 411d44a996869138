package graph

import (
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

// recurrencePullback is the rule of a recurrence. The adjoint of a scalar is the sum of those of its rows.
func recurrencePullback(g *Graph, n, adjoint *Node) (adjoints []*Node) {
	both := g.call(backwards{}, 2*n.Length, Reals, adjoint, n.args[1], n)
	for i, arg := range n.args {
		rows := g.rowsOf(both, i*n.Length, (i+1)*n.Length)
		if arg.Length < n.Length {
			rows = g.longSum(rows)
		}
		adjoints = append(adjoints, rows)
	}
	return adjoints
}

// backwards is the routine for the adjoints of a recurrence's x and factor, end to end. It takes the
// recurrence's adjoint, its factor and the recurrence itself.
type backwards struct{}

func (backwards) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	rows, apart := args[0].Rows(), min(args[1].Rows()-1, 1)
	byX, byFactor := dst.Slice(0, rows), dst.Slice(rows, 2*rows)
	return func() { kernel.RecurBack(byX, byFactor, args[0], args[1], args[2], apart) }
}

func (backwards) cost() (work, scratch int) { return 0, 0 }
