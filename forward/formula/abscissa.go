package formula

import (
	"cmp"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/datafile"
)

// An abscissa is what a figure draws a line's rows against. The zero value is none.
type abscissa struct {
	name   string
	values []float64
	// curve names the trajectory of a row. It is nil unless the values are an ODE's times.
	curve func(row forward.Row, index int) string
}

func (a abscissa) place(row *forward.Row, index int) {
	if a.values != nil {
		row.X, row.XName = a.values[index], a.name
	}
	if a.curve != nil {
		row.Curve = a.curve(*row, index)
	}
}

// abscissaOf picks the time if a line is about an ODE, and else the column right of its ~ that has the most distinct numbers.
func (c *compiler) abscissaOf(l dataLine) (best abscissa) {
	right := c.namesBehind(l.line.law)
	if slices.ContainsFunc(right, c.isState) {
		return c.timesOf(l)
	}
	if c.table == nil || l.rows != c.rows {
		return best
	}
	most, left := 1, c.namesBehind(l.value)
	for _, name := range right {
		column := c.table.Find(name)
		if _, read := c.columns[column]; read && c.roles[name] == "" && !slices.Contains(left, name) {
			if values := c.columns[column].Values; distinct(values) > most {
				best, most = abscissa{name: datafile.Key(column.Name), values: values}, distinct(values)
			}
		}
	}
	return best
}

func (c *compiler) timesOf(l dataLine) abscissa {
	times := c.numbers(c.compile(c.equations.time))
	if times.Length != l.rows {
		return abscissa{}
	}
	a := abscissa{cmp.Or(nameOf(c.equations.time), timeName), times.Values, func(row forward.Row, _ int) string { return row.Variable }}
	if c.equations.by != nil {
		by := c.compile(c.equations.by)
		groups, names := c.groups(by), c.groupNames(by)
		a.curve = func(_ forward.Row, index int) string { return names[int(groups.At(index))-1] }
	}
	return a
}

// distinct counts the different numbers among the first that are checked.
func distinct(values []float64) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values[:min(len(values), mostChecked)]))))
}

// namesBehind lists the names in an expression, and in the definitions of those.
func (s *script) namesBehind(root ast.Node) (names []string) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if name := nameOf(node); name != "" && !slices.Contains(names, name) {
			if names = append(names, name); s.named[name] != nil {
				ast.Find(s.named[name], visit)
			}
		}
		return false
	}
	ast.Find(root, visit)
	return names
}
