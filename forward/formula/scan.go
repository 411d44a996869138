package formula

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() { forms["scan"] = (*compiler).scan }

// scan compiles scan(h, initial, next, rows), whose row t is next with h for row t - 1. With
// a list of names, the other two are lists too, and so is the result.
func (c *compiler) scan(at ast.Node, arguments []ast.Node) value {
	if len(arguments) != 3 && len(arguments) != 4 {
		panic(c.miscounted(at, "scan", "h, initial, next, rows = those of the data"))
	}
	scan := graph.Scan{Rows: c.rows}
	if len(arguments) == 4 {
		scan.Rows = c.whole(c.compile(arguments[3]), "the number of rows", 1, maxLength)
	} else if scan.Rows == 0 {
		panic(c.mistakef(at, "there are no data to tell the number of rows; give it as a fourth argument"))
	}
	step := newScope(map[string]*graph.Node{}, func(v value) value {
		if scan.Rows == 1 || c.length(v) != scan.Rows {
			return v
		}
		x := c.numbers(v)
		scan.Locals, scan.Values = append(scan.Locals, graph.Input(1, graph.PerRun, x.Bounds)), append(scan.Values, x)
		return value{node: scan.Locals[len(scan.Locals)-1], at: v.at}
	})
	names := []ast.Node{arguments[0]}
	list, several := arguments[0].(*ast.ArrayNode)
	if several && len(list.Nodes) > 0 {
		names = list.Nodes
	}
	for _, node := range names {
		name := identifier(node)
		if name == "" || c.roles[name] != "" || step.bound[name] != nil || slices.Contains(c.columnNames(), name) {
			panic(c.mistakef(node, "a new name is needed here, to stand for the row before, as h does in scan(h, 0, x + phi * h)"))
		}
		step.bound[name] = graph.Input(1, graph.PerRun, graph.Reals)
		scan.States = append(scan.States, step.bound[name])
	}
	if len(names)*scan.Rows > maxLength {
		panic(c.mistakef(at, "the result has more than the limit of %d entries", maxLength))
	}
	scan.Initial, scan.Next = c.ofScan(c.compile(arguments[1]), len(names)), c.ofScan(c.inScope(step, arguments[2]), len(names))
	series := c.items(matrixValue(c.g.Scan(scan)))
	for i := range series {
		series[i].at = at
	}
	if !several {
		return series[0]
	}
	return value{items: series}
}

// ofScan returns a single number for each of a scan's names.
func (c *compiler) ofScan(v value, names int) []*graph.Node {
	if c.length(v) != names || v.columns > 0 || c.nested(v) {
		panic(c.mistakef(v.at, "%s is %s, but scan needs one number for each of its %d names; a vector is taken row by row only if it has the scan's rows, which a fourth argument can give",
			format(v.at), c.shape(v), names))
	}
	c.finite(v)
	return c.entries(v)
}
