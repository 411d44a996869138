package graph

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// stripes is the number of partial sums of a long sum: row i goes to the partial
// sum i mod stripes. So a single lane can fill vectors with rows, and still add
// in the order that a wide block does.
const stripes = 8

func (p *Program) dot(dst lanes.Vec, n *Node) {
	l := p.newLoop(n.count, n.Level)
	chunks := l.stream(n.args...)
	x, y := chunks[0], chunks[1]
	partial := dst
	if n.count > 2*stripes {
		partial = p.rows(stripes)
	}
	l.steps = append(l.steps, func() {
		if l.first == 0 {
			clear(partial)
		}
		whole := len(*x) / len(partial) * len(partial)
		kernel.AddProducts(partial, (*x)[:whole].Fold(len(partial)), (*y)[:whole].Fold(len(partial)))
		if rest := partial[:len(*x)-whole]; len(rest) > 0 {
			lanes.MulAdd(rest, (*x)[whole:], (*y)[whole:], rest)
		}
	})
	l.schedule()
	if striped := partial.Fold(p.width); striped.Rows() > 1 {
		p.schedule(n.Level, func() { kernel.AddRows(dst, striped) })
	}
}

func (p *Program) maxRow(dst lanes.Vec, n *Node) {
	l := p.newLoop(n.count, n.Level)
	x := l.stream(n.args...)[0]
	l.steps = append(l.steps, func() {
		if l.first == 0 {
			dst.Fill(math.Inf(-1))
		}
		kernel.MaxRows(dst, x.Fold(p.width))
	})
	l.schedule()
}

func (p *Program) squares(dst lanes.Vec, n *Node) {
	x, triangle := p.store(n.args[0]).Fold(p.width), p.store(n.args[1]).Fold(p.width)
	heads, scratch, table := lanes.NewMat(0, p.width), x.Clone(), []float64(nil)
	if len(n.args) > 2 {
		heads, table = p.store(n.args[2]).Fold(p.width), n.args[3].Values
	}
	p.schedule(n.Level, func() { kernel.SumOfSquares(dst, heads, x, triangle, scratch, table) })
}
