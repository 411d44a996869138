package graph

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A combination is a linear predictor: a base plus columns of data, each times its coefficient. Its
// arguments are the base, a vector of the coefficients, and the columns in a table as [kernel.AddColumns] takes it.

const (
	// tileSize is the number of rows, and of columns, of which the table holds a multiple.
	tileSize = 8
	// fewestColumns fill enough of a tile for the table to pay.
	fewestColumns = 4
)

func wholeTiles(n int) int { return (n + tileSize - 1) / tileSize * tileSize }

// combine returns base + Σ coefficients[j]·columns[j], added in that order.
func (g *Graph) combine(base, coefficients *Node, columns []*Node) *Node {
	rows, width := columns[0].Length, wholeTiles(len(columns))
	table := make([]float64, wholeTiles(rows)*width)
	for j, column := range columns {
		for i, x := range column.Values {
			table[(i/tileSize*width+j)*tileSize+i%tileSize] = x
		}
	}
	return g.add(&Node{kind: combination, args: []*Node{base, coefficients, g.Vector(table)}, Length: rows, Bounds: Reals})
}

func combinationRule(a adjoint, n *Node, i int) adjoint {
	if i == 0 {
		return a
	}
	columns := n.args[1].Length
	dots := a.g.add(&Node{kind: columnDots, args: []*Node{a.rows, n.args[2]}, count: n.Length, Length: wholeTiles(columns), Bounds: Reals})
	return a.with(a.g.rowsOf(dots, 0, columns))
}

// tiles returns the part of a table of so many columns that the present chunk needs.
func (l *loop) tiles(table *Node, columns int) []float64 {
	return table.Values[l.first*wholeTiles(columns):][:wholeTiles(l.size)*wholeTiles(columns)]
}

func (l *loop) combine(dst, base *lanes.Vec, n *Node) func() {
	width := l.p.width
	coefficients := l.p.store(n.args[1]).Fold(width)
	return func() {
		kernel.AddColumns(dst.Fold(width), base.Fold(width), coefficients, l.tiles(n.args[2], coefficients.Rows()))
	}
}

func (l *loop) dotColumns(dst lanes.Vec, x *lanes.Vec, n *Node) func() {
	width := l.p.width
	sums := dst.Fold(width)
	return func() { kernel.DotColumns(sums, x.Fold(width), l.tiles(n.args[1], n.Length)) }
}

// squaresByColumns is a sum of squares without groups, with its triangle as the columns of a combination.
func (g *Graph) squaresByColumns(x *Node, triangle []float64) *Node {
	weights, entries := make([]float64, x.Length), make([]float64, x.Length*x.Length)
	for i := range weights {
		weights[i], entries[i*x.Length+i] = triangle[0], 1
		for j := i + 1; j < x.Length; j++ {
			entries[j*x.Length+i] = triangle[j-i]
		}
		triangle = triangle[x.Length-i:]
	}
	var columns []*Node
	for column := range slices.Chunk(entries, x.Length) {
		columns = append(columns, g.Vector(column))
	}
	return g.call(weightedSquares{}, 1, Reals, g.combine(g.Number(0), x, columns), g.Vector(weights))
}

// weightedSquares is the routine that sums the squares of a vector times their weights, in order.
type weightedSquares struct{}

func (weightedSquares) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	x, weights, weighted := args[0], args[1], args[0].Clone()
	return func() {
		clear(dst.Flat())
		lanes.Mul(weighted.Flat(), weights.Flat(), x.Flat())
		kernel.AddProducts(dst.Flat(), weighted, x)
	}
}

func (weightedSquares) cost() (work, scratch int) { return 0, 0 }

func (weightedSquares) pullback(g *Graph, n, adjoint *Node) []*Node {
	return []*Node{g.Mul(g.Mul(g.Number(2), adjoint), g.Mul(n.args[1], n.args[0])), nil}
}

// linearTerms takes x apart into a base and the terms that are added to it in turn, each a scalar
// times a column. It stops at a sum that another node reads too, which is computed in any case.
func (g *Graph) linearTerms(x *Node, readers map[*Node]int) (base *Node, coefficients, columns []*Node) {
	isTerm := func(n *Node) bool {
		return (n.op == opMulAdd || n.op == opMul) && n.args[0].Scalar() && n.args[0].Level == PerRun &&
			!n.args[1].Scalar() && n.args[1].Level == Constant && n.args[1].Bounds.finite()
	}
	for base = x; isTerm(base) && (base == x || readers[base] == 1); {
		coefficients, columns = append(coefficients, base.args[0]), append(columns, base.args[1])
		if base.op == opMul {
			base = g.Number(math.Copysign(0, -1))
		} else {
			base = base.args[2]
		}
	}
	slices.Reverse(coefficients)
	slices.Reverse(columns)
	return base, coefficients, columns
}
