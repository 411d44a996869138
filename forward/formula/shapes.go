package formula

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// mostMatrixRows bounds a square matrix, whose factor costs the cube of its rows. No matrix has more entries than that one.
const mostMatrixRows = 2000

func matrixValue(m graph.Matrix) value { return value{node: m.Node, columns: m.Columns} }

// limitShape refuses a matrix that is too large, before it is made.
func (c *compiler) limitShape(at ast.Node, rows, columns int) {
	if rows*columns > mostMatrixRows*mostMatrixRows {
		panic(c.mistakef(at, "this matrix has %d rows and %d columns, past the limit of %d entries, or %d rows if it is square",
			rows, columns, mostMatrixRows*mostMatrixRows, mostMatrixRows))
	}
}

// matrix returns a value as a matrix. A list of lists or of vectors has them as its rows, and a vector is one column.
func (c *compiler) matrix(v value) graph.Matrix {
	if v.columns > 0 {
		return graph.Matrix{Node: v.node, Rows: v.node.Length / v.columns, Columns: v.columns}
	}
	if !c.nested(v) {
		x := c.numbers(v)
		return graph.Matrix{Node: x, Rows: x.Length, Columns: 1}
	}
	var parts []*graph.Node
	columns := c.length(v.items[0])
	c.limitShape(v.at, len(v.items), columns)
	for _, row := range v.items {
		if c.nested(row) || row.columns > 0 || c.length(row) != columns {
			panic(c.mistakef(v.at, "a matrix is a list of rows, each of as many single numbers, as in [[a, b], [c, d]]"))
		}
		if row.items != nil {
			parts = append(parts, c.entries(row)...)
		} else {
			parts = append(parts, c.numbers(row))
		}
	}
	return graph.Matrix{Node: c.g.Join(parts...), Rows: len(v.items), Columns: columns}
}

// nested reports whether v is a list that holds lists or vectors.
func (c *compiler) nested(v value) bool {
	return slices.ContainsFunc(v.items, func(item value) bool { return item.items != nil || c.length(item) > 1 })
}

// squareMatrix returns a value that must be one.
func (c *compiler) squareMatrix(v value, subject string) graph.Matrix {
	m := c.matrix(v)
	if m.Rows != m.Columns {
		panic(c.mistakef(v.at, "%s must be a square matrix, but %s is %s", subject, format(v.at), c.shape(v)))
	}
	return m
}

// vector returns a value that must be a vector of so many entries, or one number for all.
func (c *compiler) vector(v value, length int, subject string) *graph.Node {
	if n := c.length(v); v.columns > 0 || c.nested(v) || n != 1 && n != length {
		panic(c.mistakef(v.at, "%s must be a single number or a vector of %d, but %s is %s", subject, length, format(v.at), c.shape(v)))
	}
	return c.numbers(v)
}

// shape spells a value's shape for a message.
func (c *compiler) shape(v value) string {
	switch m := c.matrix(v); {
	case v.columns > 0 || c.nested(v):
		return fmt.Sprintf("a %d×%d matrix", m.Rows, m.Columns)
	case m.Scalar():
		return "a single number"
	default:
		return fmt.Sprintf("a vector of %d", m.Rows)
	}
}

// columnsOf returns the columns of a matrix or of a list of lists, and 0 for anything else.
func columnsOf(v value) int {
	if len(v.items) > 0 {
		return len(v.items[0].items)
	}
	return v.columns
}

// shaped gives x, which is computed entry by entry from the operands, the shape of the matrices among them.
func shaped(x *graph.Node, operands ...value) value {
	v := value{node: x}
	for _, operand := range operands {
		if columns := columnsOf(operand); columns > 0 && !x.Scalar() && x.Length%columns == 0 {
			v.columns = max(v.columns, columns)
		}
	}
	return v
}

// matchShapes refuses to combine a matrix entry by entry with one of another shape, or with a vector.
func (c *compiler) matchShapes(at ast.Node, a, b value) {
	x, y := c.numbers(a), c.numbers(b)
	if !x.Scalar() && !y.Scalar() && (columnsOf(a) != columnsOf(b) || columnsOf(a) > 0 && x.Length != y.Length) {
		panic(c.mistakef(at, "%s is %s but %s is %s; operators and functions work entry by entry, so write matmul(a, b) for a product, or add_diag(m, x) to add to a diagonal",
			format(a.at), c.shape(a), format(b.at), c.shape(b)))
	}
}

// matrixRows returns some rows of a matrix, and a single one as a vector.
func (c *compiler) matrixRows(v value, rows []int) value {
	m := c.matrix(v)
	c.limitShape(v.at, len(rows), m.Columns)
	picked := c.g.Arrange(m.Node, len(rows), m.Columns, func(i, j int) int { return rows[i]*m.Columns + j })
	if len(rows) == 1 {
		return value{node: picked.Node, at: v.at}
	}
	return matrixValue(picked)
}

// entry compiles m[i, j]. Either index may be a vector, which gives an entry for each of its rows.
func (c *compiler) entry(at ast.Node, args []value) value {
	if args[0].columns == 0 && !c.nested(args[0]) {
		panic(c.mistakef(at, "two indices need a matrix, but %s is %s; pick several entries with a list, as in x[[1, 2]]", format(args[0].at), c.shape(args[0])))
	}
	m := c.matrix(args[0])
	rows := c.positions(args[1], value{items: make([]value, m.Rows), at: args[0].at})
	columns := c.positions(args[2], value{items: make([]value, m.Columns), at: &ast.MemberNode{Node: args[0].at, Property: &ast.IntegerNode{Value: 1}}})
	if len(rows) != len(columns) && min(len(rows), len(columns)) > 1 {
		panic(c.mistakef(at, "the first index has %d entries but the second has %d; they are taken row by row", len(rows), len(columns)))
	}
	position := func(i, _ int) int { return rows[i%len(rows)]*m.Columns + columns[i%len(columns)] }
	return value{node: c.g.Arrange(m.Node, max(len(rows), len(columns)), 1, position).Node}
}

// entryName names one number of a derived variable.
func entryName(name string, position, columns int) string {
	if columns > 0 {
		return fmt.Sprintf("%s[%d,%d]", name, position/columns+1, position%columns+1)
	}
	return fmt.Sprintf("%s[%d]", name, position+1)
}
