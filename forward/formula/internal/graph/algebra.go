package graph

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// productsPerNumber is how many multiply-adds a matrix kernel does in the time that others take for a number.
const productsPerNumber = 8

// MatMul returns the matrix product x·y.
func (g *Graph) MatMul(x, y Matrix) Matrix { return g.timesTranspose(x, g.Transpose(y)) }

func (g *Graph) timesTranspose(x, y Matrix) Matrix {
	p := matrixProduct{x.Rows, y.Rows, x.Columns}
	return Matrix{g.call(p, p.m*p.n, Reals, x.Node, y.Node), p.m, p.n}
}

// A matrixProduct is x·yᵀ, for an m×k matrix x and an n×k matrix y.
type matrixProduct struct{ m, n, k int }

func (p matrixProduct) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	return func() { kernel.MultiplyByTranspose(dst, args[0], args[1], p.m, p.n, p.k) }
}

func (p matrixProduct) cost() (work, scratch int) { return p.m * p.n * p.k / productsPerNumber, 0 }

func (p matrixProduct) pullback(g *Graph, n, adjoint *Node) []*Node {
	x, y, bar := Matrix{n.args[0], p.m, p.k}, Matrix{n.args[1], p.n, p.k}, Matrix{adjoint, p.m, p.n}
	return []*Node{g.MatMul(bar, y).Node, g.MatMul(g.Transpose(bar), x).Node}
}

// Cholesky returns the lower triangular l with l·lᵀ = m, of which it reads the lower
// triangle. Where m is not positive definite, the last entry of l is NaN.
func (g *Graph) Cholesky(m Matrix) Matrix {
	below, _ := LowerTriangle(m.Rows)
	return Matrix{g.call(cholesky{m.Rows}, m.Length, Reals, g.Select(m.Node, below)), m.Rows, m.Rows}
}

// Factor reports whether the matrix is the result of [Graph.Cholesky].
func (m Matrix) Factor() bool { return m.routine == cholesky{m.Rows} }

type cholesky struct{ n int }

func (c cholesky) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	scratch := lanes.NewMat(c.n, dst.Width())
	return func() { kernel.Cholesky(dst, args[0], scratch) }
}

func (c cholesky) cost() (work, scratch int) { return c.n * c.n * c.n / 6 / productsPerNumber, c.n }

func (c cholesky) pullback(g *Graph, n, adjoint *Node) []*Node {
	twice := g.call(choleskyAdjoint(c), n.Length, Reals, g.Transpose(Matrix{n, c.n, c.n}).Node, adjoint)
	// An entry below the diagonal stands for its mirror image too.
	below, above := LowerTriangle(c.n)
	shares := lanes.NewVec(len(below), 1)
	for i := range shares {
		if below[i] == above[i] {
			shares[i] = 0.5
		}
	}
	return []*Node{g.Mul(g.Vector(shares), g.Select(twice, below))}
}

type choleskyAdjoint struct{ n int }

func (c choleskyAdjoint) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	return func() { kernel.CholeskyAdjoint(dst, args[0], args[1], c.n) }
}

func (c choleskyAdjoint) cost() (work, scratch int) {
	return c.n * c.n * c.n / 3 / productsPerNumber, 0
}

// SolveLower returns the matrix with a row l⁻¹x for each row x of b. It reads the lower triangle of l.
func (g *Graph) SolveLower(l, b Matrix) Matrix {
	return Matrix{g.call(substitution{b.Rows, l.Rows}, b.Length, Reals, l.Node, b.Node), b.Rows, b.Columns}
}

// A substitution solves m triangular systems of n equations.
type substitution struct{ m, n int }

func (s substitution) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	scratch := lanes.NewMat(s.n, dst.Width())
	return func() {
		copy(dst.Flat(), args[1].Flat())
		kernel.SolveLower(dst, args[0], scratch, s.m)
	}
}

func (s substitution) cost() (work, scratch int) { return s.m * s.n * s.n / 2 / productsPerNumber, s.n }

func (s substitution) pullback(g *Graph, n, adjoint *Node) []*Node {
	// With the variables in reverse order, lᵀ is lower triangular too.
	reversed := func(x *Node) Matrix {
		return g.Arrange(x, s.m, s.n, func(i, j int) int { return (i+1)*s.n - 1 - j })
	}
	upper := g.Arrange(n.args[0], s.n, s.n, func(i, j int) int { return s.n*s.n - 1 - (j*s.n + i) })
	ofB := reversed(g.SolveLower(upper, reversed(adjoint)).Node)
	ofL := g.MatMul(g.Transpose(ofB), Matrix{g.Neg(n), s.m, s.n})
	return []*Node{g.Mul(g.Pattern(s.n, s.n, func(i, j int) bool { return j <= i }).Node, ofL.Node), ofB.Node}
}

// RowSums returns the sum of each row of m.
func (g *Graph) RowSums(m Matrix) *Node {
	return g.timesTranspose(m, g.Pattern(1, m.Columns, func(int, int) bool { return true })).Node
}
