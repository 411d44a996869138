package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A Scan is states that go from row to row by any function. A recurrence and a filter are such too, but have kernels.
type Scan struct {
	// States are PerRun inputs, which stand for their values in the row before. Those of a scan with a gradient are scalars.
	States []*Node
	// Initial holds their values before the first row, and Next those in a row.
	Initial, Next []*Node
	// Locals are further PerRun inputs of Next, with their Values. One that is shorter
	// than its value is a scalar, and takes a row of that at a time.
	Locals, Values []*Node
	Rows           int
}

// A scanner is the routine of a scan. Its arguments are the initial values, and then those of its body.
type scanner struct {
	body
	next []*Node
	rows int
}

// Scan returns a matrix with a row for each entry of the states, which holds its value in each row of the scan.
func (g *Graph) Scan(scan Scan) Matrix {
	s := &scanner{rows: scan.Rows}
	var captured []*Node
	s.body, s.next, captured = g.enclose(New(), scan.States, scan.Locals, scan.Next)
	var r routine = smoothScanner{s}
	if slices.ContainsFunc(s.next, func(n *Node) bool { return !n.Scalar() || !Differentiable(n) }) {
		r = s
	}
	size := totalLength(s.variables)
	return Matrix{g.call(r, size*s.rows, Reals, slices.Concat(scan.Initial, scan.Values, captured)...), size, s.rows}
}

func (s *scanner) cost() (work, scratch int) {
	for _, n := range s.next {
		work += s.rows * (n.Length + Work(n))
	}
	return work, 0
}

func (s *scanner) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	width, size := dst.Width(), totalLength(s.variables)
	initial, given := args[:len(s.variables)], slices.Clone(args[len(s.variables):])
	var columns, cells []*lanes.Mat
	for i, n := range s.arguments {
		if given[i].Rows() > n.Length {
			columns, cells = append(columns, given[i]), append(cells, lanes.NewMat(1, width))
			given[i] = cells[len(cells)-1]
		}
	}
	states, next := lanes.NewMat(size, width), lanes.NewMat(size, width)
	nextInto := s.memory(states, given).compile(width, s.next)
	return func() {
		rest := states.Flat()
		for _, value := range initial {
			rest = rest[copy(rest, value.Flat()):]
		}
		for t := range s.rows {
			for i, cell := range cells {
				copy(cell.Flat(), columns[i].Row(t))
			}
			nextInto(next)
			copy(states.Flat(), next.Flat())
			for i := range size {
				copy(dst.Row(i*s.rows+t), next.Row(i))
			}
		}
	}
}

// A smoothScanner has a rule, which is another scan, from the last row back. Its
// states are the adjoints of the row before, and then what the row adds to those of the arguments.
type smoothScanner struct{ *scanner }

func (s smoothScanner) pullback(g *Graph, n, adjoint *Node) []*Node {
	k, last := len(s.variables), s.rows-1
	backwards := func(x *Node, first int) *Node {
		return g.Arrange(x, s.rows, 1, func(t, _ int) int { return first + last - t }).Node
	}
	inputs := slices.Concat(s.variables, s.arguments)
	back := Scan{States: inputsLike(inputs), Rows: s.rows}
	local := func(input, value *Node) {
		back.Locals, back.Values = append(back.Locals, input), append(back.Values, value)
	}
	var seeds []*Node
	for i, state := range s.variables {
		direct := Input(1, PerRun, Reals)
		local(direct, backwards(adjoint, i*s.rows))
		local(state, backwards(g.Join(n.args[i], g.rowsOf(n, i*s.rows, (i+1)*s.rows)), 0))
		seeds = append(seeds, g.Add(back.States[i], direct))
	}
	for i, argument := range s.arguments {
		value := n.args[k+i]
		if value.Length > argument.Length {
			value = backwards(value, 0)
		}
		local(argument, value)
	}
	back.Next = g.Pullback(s.next, seeds, inputs)
	for _, input := range inputs {
		back.Initial = append(back.Initial, g.Repeat(g.Number(0), input.Length))
	}

	all, first := g.Scan(back).Node, 0
	adjoints := make([]*Node, len(inputs))
	for i, input := range inputs {
		byRow := Matrix{g.rowsOf(all, first, first+input.Length*s.rows), input.Length, s.rows}
		switch first += byRow.Length; {
		case i < k:
			adjoints[i] = g.rowsOf(byRow.Node, last, s.rows)
		case n.args[i].Length > input.Length:
			adjoints[i] = backwards(byRow.Node, 0)
		default:
			adjoints[i] = g.RowSums(byRow)
		}
	}
	return adjoints
}
