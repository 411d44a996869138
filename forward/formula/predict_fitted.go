package formula

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// New rows must mean what the fitted ones did. The methods here serve a compiler of new rows.

// asFitted returns the value of an expression that must not be computed from the
// new rows: a summary of the data such as mean(x), or a span of columns.
func (c *compiler) asFitted(node ast.Node) (_ value, taken bool) {
	if c.fitted == nil || c.caller != nil {
		return value{}, false
	}
	v, seen := c.fitted.values[node]
	name, operands, _ := expression.Call(node)
	if member, ok := node.(*ast.MemberNode); ok {
		operands = []ast.Node{member.Node}
	}
	switch {
	case seen && name == "columns":
		v.items = slices.Clone(v.items)
		for i, item := range v.items {
			v.items[i].column = c.newColumn(node, item.column.Name).column
		}
		return v, true
	case seen && len(operands) > 0 && v.text == nil && columnsOf(v) == 0 && c.fitted.length(v) == 1 && slices.ContainsFunc(operands, c.fitted.hasSeveralRows):
		return value{node: c.fitted.numbers(v)}, true
	case slices.Contains(c.Simulate, identifier(node)):
		return c.newColumn(node, identifier(node)), true
	}
	return value{}, false
}

func (c *compiler) hasSeveralRows(node ast.Node) bool {
	v, seen := c.values[node]
	return seen && v.text == nil && c.length(v) > 1
}

func (c *compiler) newColumn(at ast.Node, name string) value {
	column, err := c.table.Column(name)
	if err != nil {
		panic(c.mistakef(at, "%v", err))
	}
	return c.column(column)
}

// fittedColumn returns the cells of the fitted data that stand where v does among the new rows.
func (c *compiler) fittedColumn(v value) value {
	return c.fitted.newColumn(v.at, v.column.Name)
}

// A groupKey is a group's number, or its text if its column holds any.
type groupKey struct {
	number float64
	text   string
}

// keysOf returns the key of each row of a column. They are numbers only if numeric is set.
func (c *compiler) keysOf(v value, numeric bool) (keys []groupKey) {
	if !numeric {
		labels := c.labels(v)
		for _, row := range c.rowsOf(v) {
			keys = append(keys, groupKey{text: labels[row]})
		}
		return keys
	}
	for _, x := range c.numbers(v).Values {
		keys = append(keys, groupKey{number: x})
	}
	return keys
}

// fittedGroups gives the rows of the first value the numbers that their groups had in the fit, where all the values shared them.
func (c *compiler) fittedGroups(values ...value) *graph.Node {
	old, numeric := make([]value, len(values)), true
	for i, v := range values {
		if old[i] = c.fitted.values[v.at]; v.column != nil {
			old[i] = c.fittedColumn(v)
			_, err := old[i].column.Numbers()
			numeric = numeric && err == nil
		}
	}
	numbers, names := map[groupKey]float64{}, map[string]bool{}
	for i, v := range old {
		groups := c.fitted.groups(v)
		if len(old) > 1 {
			groups, _ = c.fitted.sharedGroups(slices.Concat(old[i:], old[:i]))
		}
		for row, key := range c.fitted.keysOf(v, numeric) {
			numbers[key], names[key.String()] = groups.At(row), true
		}
	}
	var groups []float64
	for row, key := range c.keysOf(values[0], numeric) {
		if groups = append(groups, numbers[key]); numbers[key] == 0 {
			panic(c.mistakef(values[0].at, "%s; %s", c.unseen(values[0], row, key), spelling.Hint(key.String(), slices.Sorted(maps.Keys(names)))))
		}
	}
	return c.g.Vector(groups)
}

func (k groupKey) String() string {
	if k.text != "" {
		return k.text
	}
	return expression.Number(k.number).String()
}

func (c *compiler) unseen(v value, row int, key groupKey) string {
	const problem = "the fitted data have no group "
	if v.column == nil {
		return problem + key.String()
	}
	return v.column.Errorf(c.rowsOf(v)[row], problem+"%.60q", key).Error()
}

// checkGaps stops at a column of new rows that has gaps to drop.
func (c *compiler) checkGaps(column *datafile.Column) {
	if c.fitted != nil && c.Missing == "drop" && column.HasGap() {
		panic(mistake{gapIn{column}})
	}
}
