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

// reduce adds the steps that take a chunk into the result n.
func (l *loop) reduce(n *Node) {
	args, dst, width := l.read(n.chunked()), l.results[n], l.p.width
	x, start := args[0], 0.0
	var step func()
	switch n.kind {
	case dotProduct:
		dst, step = l.dot(dst, x, args[1])
	case maxRow:
		start, step = math.Inf(-1), func() { kernel.MaxRows(dst, x.Fold(width)) }
	case scatter:
		sums := dst.Fold(width)
		step = func() { kernel.ScatterRows(sums, x.Fold(width), n.index.rows[l.first:][:l.size]) }
	default:
		step = l.dotColumns(dst, x, n)
	}
	if start == 0 {
		l.before = append(l.before, func() { clear(dst) })
	} else {
		l.before = append(l.before, func() { dst.Fill(start) })
	}
	l.steps = append(l.steps, step)
}

// dot returns the partial sums from which dst is made at the end, and the step that adds to them.
func (l *loop) dot(dst lanes.Vec, x, y *lanes.Vec) (partial lanes.Vec, step func()) {
	if partial = dst; l.rows > 2*stripes {
		partial = l.p.rows(stripes)
		striped := partial.Fold(l.p.width)
		l.after = append(l.after, func() { kernel.AddRows(dst, striped) })
	}
	return partial, func() {
		whole := len(*x) / len(partial) * len(partial)
		kernel.AddProducts(partial, (*x)[:whole].Fold(len(partial)), (*y)[:whole].Fold(len(partial)))
		if rest := partial[:len(*x)-whole]; len(rest) > 0 {
			lanes.MulAdd(rest, (*x)[whole:], (*y)[whole:], rest)
		}
	}
}

// maxRowRule shares the adjoint between the rows that are largest.
func maxRowRule(a adjoint, n *Node, _ int) adjoint {
	largest := a.g.Apply(Equal, n.args[0], n)
	return a.over(a.g.longSum(largest)).times(largest).mask()
}

func (p *Program) squares(dst lanes.Vec, n *Node) {
	x, triangle := p.store(n.args[0]).Fold(p.width), p.store(n.args[1]).Fold(p.width)
	heads, scratch, table := lanes.NewMat(0, p.width), x.Clone(), []float64(nil)
	if len(n.args) > 2 {
		heads, table = p.store(n.args[2]).Fold(p.width), n.args[3].Values
	}
	p.schedule(n.Level, func() { kernel.SumOfSquares(dst, heads, x, triangle, scratch, table) })
}

func squaresPullback(g *Graph, n, adjoint *Node) []*Node {
	x, slopes := n.args[0], squareSlopes{}
	length, args := x.Length, n.args[:2]
	if len(n.args) > 2 {
		slopes.table, length, args = n.args[3], length+n.args[2].Length, n.args[:3]
	}
	halves, twice := g.call(slopes, length, Reals, args...), g.Mul(g.Number(2), adjoint)
	adjoints := []*Node{g.Mul(twice, g.rowsOf(halves, 0, x.Length)), nil}
	if slopes.table != nil {
		adjoints = append(adjoints, g.Mul(twice, g.rowsOf(halves, x.Length, length)))
	}
	return adjoints
}

// squareSlopes is the routine for half the derivatives of a sum of squares by its coefficients, and then by its heads.
type squareSlopes struct{ table *Node }

func (s squareSlopes) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	heads, table := lanes.NewMat(0, dst.Width()), []float64(nil)
	if s.table != nil {
		heads, table = args[2], s.table.Values
	}
	return func() { kernel.SlopesOfSquares(dst, heads, args[0], args[1], table) }
}

func (s squareSlopes) cost() (work, scratch int) {
	if s.table != nil {
		work = 2 * s.table.Length
	}
	return work, 0
}
