package graph

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// The steps by which a loop fills the chunk of one node.

// tile fills a chunk with a scalar, once before the loop.
func (l *loop) tile(n *Node) *lanes.Vec {
	x, dst := l.p.store(n), l.newBuffer()
	if l.p.width == 1 {
		row := dst.Fold(len(*dst))
		l.p.schedule(n.Level, func() { kernel.Spread(row, x) })
	} else {
		rows := dst.Fold(l.p.width)
		l.p.schedule(n.Level, func() { kernel.Tile(rows, x) })
	}
	return dst
}

// compute adds the step for a node that is row-wise. Its kernel may write over what it reads.
func (l *loop) compute(n *Node) *lanes.Vec {
	if c := l.chainTo(n, len(chain{}.links)-1); c.nodes > 1 {
		return l.computeChain(n, c)
	}
	args, width := l.read(n.chunked()), l.p.width
	dst := l.borrow(n)
	var step func()
	switch {
	case n.kind == selection:
		from := l.p.store(n.args[0]).Fold(width)
		step = func() { kernel.GatherRows(dst.Fold(width), from, n.index.rows[l.first:][:l.size]) }
	case scalesColumn(n):
		factor, base, column := l.p.store(n.args[0]), args[0], n.args[1].Values
		step = func() { addColumn(*dst, *base, factor, column[l.first:][:l.size]) }
	case n.kind == elementwise:
		step = n.op.bind(dst, args)
	case n.kind == combination:
		step = l.combine(dst, args[0], n)
	case n.kind == recurrence:
		step = l.recur(dst, args[0], args[1])
	default:
		step = l.filter(dst, args, n)
	}
	l.steps = append(l.steps, step)
	return dst
}

// scalesColumn reports whether n is a scalar times data plus a third, as the terms of a linear predictor are.
func scalesColumn(n *Node) bool {
	return n.op == opMulAdd && n.args[0].Scalar() && !n.args[1].Scalar() && n.args[1].Level == Constant
}

// addColumn repeats neither the factor for each row, nor the column for each lane.
func addColumn(dst, base, factor lanes.Vec, column []float64) {
	if width := len(factor); width > 1 {
		kernel.AddOuter(dst.Fold(width), base.Fold(width), column, factor)
	} else {
		lanes.AddScaled(dst, base, column, factor[0])
	}
}
