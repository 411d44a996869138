package graph

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// scatter returns so many sums, to each of which the index sends some rows of x. It undoes a selection.
func (g *Graph) scatter(x *Node, ix *index, sums int) *Node {
	if !ix.consecutive {
		return g.add(&Node{kind: scatter, args: []*Node{x}, index: ix, count: len(ix.rows), Length: sums, Bounds: ifNonNegative(x)})
	}
	parts := []*Node{g.Repeat(x, len(ix.rows))}
	if before := ix.rows[0]; before > 0 {
		parts = slices.Insert(parts, 0, g.Vector(make([]float64, before)))
	}
	if after := sums - ix.rows[0] - len(ix.rows); after > 0 {
		parts = append(parts, g.Vector(make([]float64, after)))
	}
	return g.concatenate(parts)
}

func scatterRule(a adjoint, n *Node, _ int) adjoint {
	if a.rows.Scalar() {
		return a
	}
	return a.with(a.g.pick(a.rows, n.index.rows))
}

// selected is the adjoint of a selection.
type selected struct {
	adjoint
	index *index
}

// scatterAll returns what its selections pass to a node with so many rows. The short ones
// are put end to end and scattered once, or each would cost as much as the node is long.
func scatterAll(selections []selected, rows int) (passed []adjoint) {
	const longShare = 4
	var short []selected
	for _, s := range selections {
		if length := len(s.index.rows); length > 1 && length*longShare >= rows {
			passed = append(passed, s.scattered(rows))
		} else {
			short = append(short, s)
		}
	}
	if len(short) > 0 {
		passed = append(passed, endToEnd(short).scattered(rows))
	}
	return passed
}

func (s selected) scattered(rows int) adjoint {
	a, reached := s.with(s.g.scatter(s.rows, s.index, rows)), make([]bool, rows)
	for _, row := range s.index.rows {
		reached[row] = true
	}
	a.masked = a.masked || slices.Contains(reached, false)
	return a
}

// endToEnd returns one selection for several, in the order of their first rows.
func endToEnd(selections []selected) selected {
	slices.SortStableFunc(selections, func(a, b selected) int { return cmp.Compare(a.index.rows[0], b.index.rows[0]) })
	all, g := selections[0], selections[0].g
	alike := !slices.ContainsFunc(selections, func(s selected) bool { return s.scale != all.scale })
	var parts []*Node
	var rows []int
	for _, s := range selections {
		part := s.rows
		if !alike {
			part, all.scale = s.node(), g.Number(1)
		}
		parts, rows = append(parts, g.Repeat(part, len(s.index.rows))), append(rows, s.index.rows...)
		all.masked = all.masked || s.masked
	}
	all.rows, all.index = g.concatenate(parts), g.indexOf(rows)
	return all
}

// concatenate returns the rows of the parts end to end. Adjacent rows of one vector are taken together.
func (g *Graph) concatenate(parts []*Node) *Node {
	var runs []*Node
	length := 0
	for len(parts) > 0 {
		run, count := parts[0], 1
		for count < len(parts) && adjacent(parts[count-1], parts[count]) {
			count++
		}
		if last := parts[count-1]; count > 1 {
			run = g.rowsOf(run.args[0], run.index.rows[0], last.index.rows[0]+last.Length)
		}
		runs, parts, length = append(runs, run), parts[count:], length+run.Length
	}
	if len(runs) == 1 || length == len(runs) {
		return g.Join(runs...)
	}
	return g.call(concatenation{}, length, hull(runs...), runs...)
}

// adjacent reports whether the rows of y follow those of x in one vector.
func adjacent(x, y *Node) bool {
	return x.kind == selection && y.kind == selection && x.args[0] == y.args[0] &&
		x.index.consecutive && y.index.consecutive && y.index.rows[0] == x.index.rows[0]+x.Length
}

// concatenation is the routine that puts its arguments end to end.
type concatenation struct{}

func (concatenation) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	return func() {
		rest := dst.Flat()
		for _, arg := range args {
			rest = rest[copy(rest, arg.Flat()):]
		}
	}
}

func (concatenation) cost() (work, scratch int) { return 0, 0 }
