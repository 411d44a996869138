package graph

import "slices"

// A Matrix gives a node a shape. Its entries are the node's numbers, row by row, so
// elementwise operations take it as they take a vector.
type Matrix struct {
	*Node
	Rows, Columns int
}

// Arrange returns the matrix whose entry (i, j) is the number of x at the position that at gives.
func (g *Graph) Arrange(x *Node, rows, columns int, at func(i, j int) int) Matrix {
	positions := make([]int, 0, rows*columns)
	for i := range rows {
		for j := range columns {
			positions = append(positions, min(at(i, j), x.Length-1))
		}
	}
	return Matrix{g.Select(x, positions), rows, columns}
}

// Pattern returns the constant matrix that is 1 where holds does, and 0 elsewhere.
func (g *Graph) Pattern(rows, columns int, holds func(i, j int) bool) Matrix {
	entries := make([]float64, rows*columns)
	for at := range entries {
		if holds(at/columns, at%columns) {
			entries[at] = 1
		}
	}
	return Matrix{g.Vector(entries), rows, columns}
}

// Transpose returns mᵀ.
func (g *Graph) Transpose(m Matrix) Matrix {
	return g.Arrange(m.Node, m.Columns, m.Rows, func(i, j int) int { return j*m.Columns + i })
}

// Diagonal returns the diagonal of a square matrix.
func (g *Graph) Diagonal(m Matrix) *Node {
	return g.Arrange(m.Node, m.Rows, 1, func(i, _ int) int { return i * (m.Rows + 1) }).Node
}

// LowerTriangle lists the positions on and below the diagonal of an n×n matrix, row by row, and their mirror images.
func LowerTriangle(n int) (below, above []int) {
	for i := range n {
		for j := range i + 1 {
			below, above = append(below, i*n+j), append(above, j*n+i)
		}
	}
	return below, above
}

// Alike reports whether the two lists of rows of x are known to hold the same numbers, whatever the inputs.
func (g *Graph) Alike(x *Node, these, those []int) bool {
	type question struct {
		x    *Node
		a, b *index
	}
	// One answer of no is final, so a question that was asked before has the answer yes.
	asked := map[question]bool{}
	var alike func(x *Node, a, b *index) bool
	alike = func(x *Node, a, b *index) bool {
		if x.Scalar() || a == b || asked[question{x, a, b}] {
			return true
		}
		asked[question{x, a, b}] = true
		switch {
		case x.Level == Constant:
			return slices.Equal(choose(x.Values, a.rows), choose(x.Values, b.rows))
		case x.kind == stack:
			return slices.Equal(choose(x.args, a.rows), choose(x.args, b.rows))
		case x.kind == selection:
			return alike(x.args[0], g.indexOf(choose(x.index.rows, a.rows)), g.indexOf(choose(x.index.rows, b.rows)))
		}
		return x.kind == elementwise && !slices.ContainsFunc(x.args, func(arg *Node) bool { return !alike(arg, a, b) })
	}
	return alike(x, g.indexOf(these), g.indexOf(those))
}
