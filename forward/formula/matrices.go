package formula

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// The functions here take or give matrices, under Stan's names.
func init() {
	functions["entry"] = function{"matrix, row, column", 3, 3, (*compiler).entry}
	functions["matmul"] = function{"a, b", 2, 2, (*compiler).matmul}
	functions["to_matrix"] = function{"x, rows, columns", 3, 3, (*compiler).toMatrix}
	functions["transpose"] = function{"matrix", 1, 1, func(c *compiler, _ ast.Node, args []value) value {
		return matrixValue(c.g.Transpose(c.matrix(args[0])))
	}}
	functions["diagonal"] = function{"matrix", 1, 1, func(c *compiler, _ ast.Node, args []value) value {
		return value{node: c.g.Diagonal(c.squareMatrix(args[0], "the argument of diagonal"))}
	}}
	functions["diag_matrix"] = function{"x", 1, 1, func(c *compiler, at ast.Node, args []value) value {
		n := c.length(args[0])
		c.limitShape(at, n, n)
		return value{node: c.onDiagonal(c.vector(args[0], n, "the argument of diag_matrix"), n), columns: n}
	}}
	functions["add_diag"] = function{"matrix, x", 2, 2, func(c *compiler, _ ast.Node, args []value) value {
		m := c.squareMatrix(args[0], "the first argument of add_diag")
		return value{node: c.g.Add(m.Node, c.onDiagonal(c.vector(args[1], m.Rows, "the diagonal"), m.Rows)), columns: m.Rows}
	}}
	functions["quad_form_diag"] = function{"matrix, scales", 2, 2, func(c *compiler, _ ast.Node, args []value) value {
		m := c.squareMatrix(args[0], "the first argument of quad_form_diag")
		first, second := c.ofPairs(c.vector(args[1], m.Rows, "the scales"), m.Rows)
		return value{node: c.g.Mul(c.g.Mul(first, second), m.Node), columns: m.Rows}
	}}
	functions["diag_pre_multiply"] = function{"scales, matrix", 2, 2, func(c *compiler, _ ast.Node, args []value) value {
		m := c.matrix(args[1])
		scales := c.g.Arrange(c.vector(args[0], m.Rows, "the scales"), m.Rows, m.Columns, func(i, _ int) int { return i })
		return value{node: c.g.Mul(scales.Node, m.Node), columns: m.Columns}
	}}
	functions["cholesky_decompose"] = function{"matrix", 1, 1, func(c *compiler, _ ast.Node, args []value) value {
		return matrixValue(c.cholesky(args[0], "the argument of cholesky_decompose"))
	}}
}

// ofPairs returns the n×n matrices that hold, for each pair of positions, the entry of x at the
// earlier and at the later. Unlike rows and columns, these make what is computed from them plainly symmetric.
func (c *compiler) ofPairs(x *graph.Node, n int) (earlier, later *graph.Node) {
	if x.Scalar() {
		return x, x
	}
	return c.g.Arrange(x, n, n, func(i, j int) int { return min(i, j) }).Node, c.g.Arrange(x, n, n, func(i, j int) int { return max(i, j) }).Node
}

// onDiagonal returns the n×n matrix with x on its diagonal, and 0 elsewhere.
func (c *compiler) onDiagonal(x *graph.Node, n int) *graph.Node {
	entries, _ := c.ofPairs(x, n)
	return c.g.Mul(entries, c.g.Pattern(n, n, func(i, j int) bool { return i == j }).Node)
}

// matmul takes a vector for a row on the left, and for a column on the right. Its product with one is a vector.
func (c *compiler) matmul(at ast.Node, args []value) value {
	isVector := func(v value) bool { return v.columns == 0 && !c.nested(v) }
	a, b := c.matrix(args[0]), c.matrix(args[1])
	if isVector(args[0]) {
		a = c.g.Transpose(a)
	}
	if a.Columns != b.Rows {
		panic(c.mistakef(at, "%s is %s and %s is %s, but matmul needs as many columns in the first as rows in the second; the items of a list are its rows, so write dot([x1, x2], beta) for a linear predictor",
			format(args[0].at), c.shape(args[0]), format(args[1].at), c.shape(args[1])))
	}
	c.limitShape(at, a.Rows, b.Columns)
	product := c.g.MatMul(a, b)
	if isVector(args[0]) || isVector(args[1]) {
		return value{node: product.Node}
	}
	return matrixValue(product)
}

// toMatrix fills a matrix column by column, as Stan and R do.
func (c *compiler) toMatrix(at ast.Node, args []value) value {
	rows, columns := c.whole(args[1], "the number of rows", 1, maxLength), c.whole(args[2], "the number of columns", 1, maxLength)
	c.limitShape(at, rows, columns)
	x := c.vector(args[0], rows*columns, "the entries")
	return matrixValue(c.g.Arrange(x, rows, columns, func(i, j int) int { return j*rows + i }))
}

// cholesky returns the factor of a matrix, and fails where that is not symmetric and positive definite.
func (c *compiler) cholesky(v value, subject string) graph.Matrix {
	g, m := c.g, c.squareMatrix(v, subject)
	if below, above := graph.LowerTriangle(m.Rows); !g.Alike(m.Node, below, above) {
		first, second := c.ofPairs(g.Diagonal(m), m.Rows)
		differs := c.expand(v.at, asymmetric(), bind([]string{"above", "below", "first", "second"}, []*graph.Node{g.Transpose(m).Node, m.Node, first, second}))
		count := g.Sum(differs, differs.Length)
		c.fail(fault{count, asWritten(v), subject + " must be symmetric"})
		m.Node = g.Add(m.Node, g.Either(count, g.Number(math.NaN()), g.Number(0)))
	}
	factor := g.Cholesky(m)
	c.fail(fault{c.undefined(g.Select(factor.Node, []int{m.Length - 1})), asWritten(v),
		subject + " must be positive definite; if only rounding spoils that, add a little to its diagonal with add_diag"})
	return factor
}

// correlationMatrix returns the matrix of a parameter, whose input has an entry for each pair of k variables.
func (c *compiler) correlationMatrix(pairs *graph.Node, k int) value {
	return matrixValue(c.g.Arrange(c.g.Join(pairs, c.g.Number(1)), k, k, func(i, j int) int {
		if i == j {
			return pairs.Length
		}
		return max(i, j)*(max(i, j)-1)/2 + min(i, j)
	}))
}
