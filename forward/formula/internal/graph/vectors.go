package graph

import (
	"math"
	"slices"
)

// An index lists rows, from 0. Equal lists share one index.
type index struct {
	rows []int
	// consecutive rows need no copy.
	consecutive bool
}

func (g *Graph) indexOf(rows []int) *index {
	key := [3]int{len(rows), rows[0], rows[len(rows)-1]}
	for _, known := range g.indexes[key] {
		if slices.Equal(known.rows, rows) {
			return known
		}
	}
	ix := &index{rows: rows, consecutive: true}
	for i, row := range rows {
		ix.consecutive = ix.consecutive && row == rows[0]+i
	}
	g.indexes[key] = append(g.indexes[key], ix)
	return ix
}

// Span lists the rows from first up to, but without, end.
func Span(first, end int) []int {
	rows := make([]int, end-first)
	for i := range rows {
		rows[i] = first + i
	}
	return rows
}

// Select returns the given rows of x, counted from 0. It keeps rows, which must not be empty.
func (g *Graph) Select(x *Node, rows []int) *Node { return g.selectRows(x, g.indexOf(rows)) }

// pick is Select for an x that is computed whole in any case, so that nothing is saved by selecting from its arguments.
func (g *Graph) pick(x *Node, rows []int) *Node {
	if x.kind == elementwise || x.kind == recurrence || x.kind == filter {
		if ix := g.indexOf(rows); !ix.consecutive || len(rows) < x.Length {
			return g.add(&Node{kind: selection, args: []*Node{x}, index: ix, Length: len(rows), Bounds: x.Bounds})
		}
	}
	if x.kind == selection {
		return g.pick(x.args[0], choose(x.index.rows, rows))
	}
	return g.Select(x, rows)
}

// rowsOf picks the rows from first up to, but without, end.
func (g *Graph) rowsOf(x *Node, first, end int) *Node { return g.pick(x, Span(first, end)) }

// Rows returns each row of x. Unlike so many calls of Select, it leaves x to be computed as a vector.
func (g *Graph) Rows(x *Node) []*Node {
	rows := make([]*Node, x.Length)
	for i := range rows {
		rows[i] = g.rowsOf(x, i, i+1)
	}
	return rows
}

// Repeat returns x with the given length, which only a scalar may lack.
func (g *Graph) Repeat(x *Node, length int) *Node {
	if x.Length == length {
		return x
	}
	return g.Select(x, make([]int, length))
}

func (g *Graph) selectRows(x *Node, ix *index) *Node {
	key := identity{index: ix, args: [3]*Node{x}}
	if g.selections[key] == nil {
		g.selections[key] = g.newSelection(x, ix)
	}
	return g.selections[key]
}

// mostSelections ends the selecting from arguments, which copies all that x is computed
// from. Definitions that each take two lags of the one before would double it every time.
const mostSelections = 10_000

// newSelection selects from the arguments of x where it can, so that rows that
// nothing needs are not computed, and x need not be stored.
func (g *Graph) newSelection(x *Node, ix *index) *Node {
	first, length := ix.rows[0], len(ix.rows)
	switch {
	case ix.consecutive && length == x.Length:
		return x
	case x.Level == Constant && ix.consecutive:
		return g.Vector(x.Values[first : first+length])
	case x.kind == selection:
		return g.Select(x.args[0], choose(x.index.rows, ix.rows))
	case x.kind == stack && length == 1:
		return x.args[first]
	case len(g.selections) > mostSelections:
	case x.kind == elementwise && !repeats(length, x),
		(x.kind == recurrence || x.kind == filter) && ix.consecutive && first == 0:
		part := *x
		part.Length, part.args = length, slices.Clone(x.args)
		for i, arg := range x.args {
			if !arg.Scalar() {
				part.args[i] = g.selectRows(arg, ix)
			}
		}
		return g.add(&part)
	}
	return g.add(&Node{kind: selection, args: []*Node{x}, index: ix, Length: length, Bounds: x.Bounds})
}

// repeats reports whether so many rows of x repeat it enough that x is best computed first.
func repeats(rows int, x *Node) bool { return rows >= 2*x.Length }

func choose[T any](from []T, rows []int) []T {
	chosen := make([]T, len(rows))
	for i, row := range rows {
		chosen[i] = from[row]
	}
	return chosen
}

// commonSelection returns an index and what it selects from, if all the vectors
// among args repeat the rows of shorter ones in the same way.
func commonSelection(args []*Node) (sources []*Node, ix *index) {
	sources = slices.Clone(args)
	length := 0
	for i, arg := range args {
		if arg.Scalar() {
			continue
		}
		if arg.kind != selection || !repeats(arg.Length, arg.args[0]) || ix != nil && (arg.index != ix || arg.args[0].Length != length) {
			return nil, nil
		}
		sources[i], ix, length = arg.args[0], arg.index, arg.args[0].Length
	}
	return sources, ix
}

// Join returns the rows of all the parts, which may differ in length, end to end.
func (g *Graph) Join(parts ...*Node) *Node {
	if len(parts) == 1 {
		return parts[0]
	}
	if Longest(parts...) == 1 {
		return g.add(&Node{kind: stack, args: parts, Length: len(parts), Bounds: hull(parts...)})
	}
	head, tail := g.Join(parts[:len(parts)/2]...), g.Join(parts[len(parts)/2:]...)
	inHead := make([]float64, head.Length+tail.Length)
	for i := range head.Length {
		inHead[i] = 1
	}
	return g.Either(g.Vector(inHead), g.shift(head, 0, len(inHead)), g.shift(tail, head.Length, len(inHead)))
}

// shift returns length rows in which x starts at row by, and its ends fill the rest.
func (g *Graph) shift(x *Node, by, length int) *Node {
	if x.Scalar() {
		return x
	}
	rows := Span(-by, length-by)
	for i, row := range rows {
		rows[i] = min(max(row, 0), x.Length-1)
	}
	return g.Select(x, rows)
}

// Top returns the largest of some logs in each row, but never -∞. In its units,
// their exponentials neither overflow nor all vanish. It has no derivative, so no result may depend on the unit.
func (g *Graph) Top(logs []*Node) *Node {
	top := g.Number(-math.MaxFloat64)
	for _, x := range logs {
		top = g.Apply(opShift, top, x)
	}
	return top
}
