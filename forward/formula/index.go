package formula

import (
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// index compiles x[i], and a column's name with a dot in it.
func (c *compiler) index(n *ast.MemberNode) value {
	if name := dottedName(n); name != "" {
		return c.name(n.Node, name)
	}
	v := c.compile(n.Node)
	rows := c.positions(c.compile(n.Property), v)
	if v.items != nil && len(rows) == 1 {
		return v.items[rows[0]]
	}
	if c.nested(v) && len(rows) == c.length(v.items[0]) && v.items[0].items == nil {
		// In a list of columns, or of an ODE's states, each row has its own item.
		return value{node: c.g.Arrange(c.matrix(v).Node, len(rows), 1, func(i, _ int) int { return rows[i]*len(rows) + i }).Node}
	}
	return c.pick(v, rows)
}

// positions reads an index into of, and returns the rows from 0.
func (c *compiler) positions(index, of value) []int {
	length := c.length(of)
	c.labelBy(index, of.at)
	if c.labelled(index) {
		groups := c.groups(index)
		if count := int(groups.Bounds.High); count > length {
			panic(c.mistakef(index.at, "the column %q has %d groups, but %s has %d entries; give it size: %[2]d", index.column.Name, count, format(of.at), length))
		}
		index = value{node: groups, at: index.at}
	}
	x := c.numbers(index)
	if x.Level != graph.Constant {
		panic(c.mistakef(index.at, "an index cannot depend on a parameter or a simulated column; choose with a ? b : c, or use a mixture"))
	}
	rows := make([]int, x.Length)
	for i, position := range x.Values {
		if position != math.Trunc(position) || position < 1 || position > float64(length) {
			message := fmt.Sprintf("%s, but an index of %s is a whole number from 1 to %d", c.describe(index, i), format(of.at), length)
			if !x.Scalar() {
				message += fmt.Sprintf("; group(%s) numbers its %v codes from 1", index.at, c.groups(index).Bounds.High)
			}
			panic(c.mistakef(index.at, "%s", message))
		}
		rows[i] = int(position) - 1
	}
	return rows
}

// slice compiles x[first:last], which has both ends, as in Stan and R.
func (c *compiler) slice(n *ast.SliceNode) value {
	v := c.compile(n.Node)
	first, last := 1, c.length(v)
	if n.From != nil {
		first = c.whole(c.compile(n.From), "the first index", 1, last)
	}
	if n.To != nil {
		last = c.whole(c.compile(n.To), "the last index, such as length(y) - 1,", first, last)
	}
	return c.pick(v, graph.Span(first-1, last))
}

// pick returns some rows of v. Cells stay cells, so that a message can name their place.
func (c *compiler) pick(v value, rows []int) value {
	if columnsOf(v) > 0 {
		return c.matrixRows(v, rows)
	}
	if v.column == nil {
		return value{node: c.g.Select(c.numbers(v), rows)}
	}
	all, picked := c.rowsOf(v), make([]int, len(rows))
	for i, row := range rows {
		picked[i] = all[row]
	}
	return value{column: v.column, picked: picked}
}

// sequence compiles first..last.
func (c *compiler) sequence(from, to value) *graph.Node {
	first := c.whole(from, "the start of the range", -maxLength, maxLength)
	numbers := make([]float64, c.whole(to, "the end of the range", first, first+maxLength-1)-first+1)
	for i := range numbers {
		numbers[i] = float64(first + i)
	}
	return c.g.Vector(numbers)
}
