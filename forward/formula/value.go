package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// maxLength is the most entries that a formula may make a vector of.
const maxLength = 10_000_000

// A value is what an expression gives: numbers, a matrix, a list, a text, or cells of the
// data file, which are taken for numbers or for labels only when they are used.
type value struct {
	node  *graph.Node
	items []value
	text  *string
	// columns is above 0 if node is a matrix.
	columns int
	// picked lists the rows of column, unless they are all in use.
	column *datafile.Column
	picked []int

	// at is the expression, for messages.
	at       ast.Node
	fromData bool
}

// numbers returns a value as a scalar or a vector.
func (c *compiler) numbers(v value) *graph.Node {
	switch {
	case v.node != nil:
		return v.node
	case v.column != nil:
		return c.cells(v)
	case columnsOf(v) > 0:
		return c.matrix(v).Node
	case v.text != nil:
		if days, isDate := c.dayOf(*v.text); isDate {
			return c.g.Number(days)
		}
		panic(c.mistakef(v.at, "numbers are needed here, not the text %q; for a column of that name, write `%[1]s` in backticks, or column(%[1]q)", *v.text))
	}
	entries := c.entries(v)
	if graph.Longest(entries...) > 1 {
		panic(c.mistakef(v.at, "this list holds vectors, where single numbers are needed; write dot([x1, x2], beta) for a linear predictor, or concat(a, b) to put vectors end to end"))
	}
	return c.g.Join(entries...)
}

// items returns the items of a list, or the rows of a vector.
func (c *compiler) items(v value) []value {
	items := slices.Clone(v.items)
	if items == nil {
		m := c.matrix(v)
		for i := range m.Rows {
			items = append(items, value{node: c.g.Select(m.Node, graph.Span(i*m.Columns, (i+1)*m.Columns)), at: v.at})
		}
	}
	return items
}

// entries returns the numbers of each of a value's items.
func (c *compiler) entries(v value) []*graph.Node {
	var entries []*graph.Node
	for _, item := range c.items(v) {
		entries = append(entries, c.numbers(item))
	}
	return entries
}

// length is the number of a value's rows or items.
func (c *compiler) length(v value) int {
	switch {
	case v.items != nil:
		return len(v.items)
	case v.column != nil:
		return len(c.rowsOf(v))
	}
	return c.matrix(v).Rows
}

// aligned returns the numbers of values that are combined row by row.
func (c *compiler) aligned(at ast.Node, values ...value) []*graph.Node {
	nodes := make([]*graph.Node, len(values))
	longest := 0
	for i, v := range values {
		nodes[i] = c.numbers(v)
		if columnsOf(v) > 0 || columnsOf(values[longest]) > 0 {
			c.matchShapes(at, values[longest], v)
		}
		if x, y := nodes[longest], nodes[i]; x.Scalar() {
			longest = i
		} else if !y.Scalar() && y.Length != x.Length {
			panic(c.mistakef(at, "%s has %d entries but %s has %d; vectors are combined row by row, so pick entries with [ ], as in a[group]",
				format(values[longest].at), x.Length, format(v.at), y.Length))
		}
	}
	return nodes
}

// constant returns a value that must be a single number, known before the chains run.
func (c *compiler) constant(v value, what string) float64 {
	x := c.numbers(v)
	if x.Level != graph.Constant || !x.Scalar() {
		panic(c.mistakef(v.at, "%s must be a single number that depends on no parameter or simulated value", what))
	}
	return x.Values[0]
}

// whole returns a constant that must be a whole number from low to high.
func (c *compiler) whole(v value, what string, low, high int) int {
	n := c.constant(v, what)
	if n != math.Trunc(n) || n < float64(low) || n > float64(high) {
		panic(c.mistakef(v.at, "%s is %v; give a whole number from %d to %d", what, expression.Number(n), low, high))
	}
	return int(n)
}

// finite refuses data that a function has taken out of the numbers, such as the log of 0.
func (c *compiler) finite(v value) {
	x := c.numbers(v)
	if row := slices.IndexFunc(x.Values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); row >= 0 {
		panic(c.mistakef(v.at, "%s, but must be finite; look for a log, root or division that the data do not allow", c.describe(v, row)))
	}
}

// describe says what one row of a constant value is, and where it comes from.
func (c *compiler) describe(v value, row int) string {
	x := c.numbers(v)
	switch number := expression.Number(x.At(row)); {
	case v.column != nil:
		return v.column.Errorf(c.rowsOf(v)[min(row, x.Length-1)], "the value is %v", number).Error()
	case x.Scalar():
		return fmt.Sprintf("%s is %v", format(v.at), number)
	default:
		return fmt.Sprintf("%s is %v in row %d", format(v.at), number, row+1)
	}
}

// format shows the start of an expression in a message.
func format(node ast.Node) string { return fmt.Sprintf("`%.60s`", node) }

// mostRows bounds a matrix that is taken entry by entry, whose factor or stationary law takes as many nodes as the cube of its rows.
const mostRows = 32

// square returns the entries of a square matrix, which is a list of its rows.
func (c *compiler) square(v value, subject string) (rows [][]value) {
	n := c.length(v)
	if n > mostRows {
		panic(c.mistakef(v.at, "%s has %d rows, past the limit of %d", subject, n, mostRows))
	}
	for _, row := range c.items(v) {
		if c.length(row) != n {
			panic(c.mistakef(v.at, "%s must be a list of %d rows of %[2]d single numbers, as in [[a, b], [c, d]]", subject, n))
		}
		rows = append(rows, c.items(row))
	}
	return rows
}
