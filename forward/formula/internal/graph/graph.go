// Package graph turns arithmetic on numbers and vectors into calls of lane kernels.
//
// A [Graph] simplifies as it is built. What is constant is computed at once,
// equal nodes are shared, and a sum over rows is split so that as little as
// possible is left to do row by row. [Compile] then lays out the rest for a block
// of lanes. No choice in the graph depends on the block's width, so neither do
// the bits of a result.
package graph

import (
	"math"
	"slices"
)

// A Level says how often a node changes.
type Level int

// The levels, from the least changing up.
const (
	// Constant nodes are the same in all lanes, and are known as the graph is built.
	Constant Level = iota
	// PerBlock nodes differ between lanes, and are computed once by [Compile].
	PerBlock
	// PerRun nodes are computed by each [Program.Run].
	PerRun
)

// A Node is a vector of numbers in each lane. One of length 1 is a scalar, and
// stands for as many copies of itself as are needed.
type Node struct {
	Length int
	Level  Level
	// Values holds the numbers of a Constant node.
	Values []float64
	// Bounds holds every number of the node that is not NaN.
	Bounds Interval

	kind kind
	args []*Node
	// op belongs to an elementwise node, index to a selection or a scatter, and count to a
	// reduction (its rows) or to a filter (its block).
	op    *Op
	index *index
	count int
	// routine belongs to a call.
	routine routine
}

type kind int

const (
	leaf kind = iota
	elementwise
	selection
	stack
	dotProduct
	squares
	maxRow
	recurrence
	filter
	scatter
	combination
	columnDots
	call
)

// Scalar reports whether the node is a single number.
func (n *Node) Scalar() bool { return n.Length == 1 }

// Is reports whether the node is the constant scalar x.
func (n *Node) Is(x float64) bool { return n.Level == Constant && n.Scalar() && n.Values[0] == x }

// At returns row i of a Constant node.
func (n *Node) At(i int) float64 { return n.Values[min(i, n.Length-1)] }

// A Graph makes nodes. The vectors given to one of its methods must be equally long.
type Graph struct {
	numbers    map[uint64]*Node
	shared     map[identity]*Node
	indexes    map[[3]int][]*index
	selections map[identity]*Node
	expansions map[*Node][]term
}

// An identity is all that tells two nodes apart. Those with more arguments are not shared.
type identity struct {
	kind          kind
	op            *Op
	index         *index
	routine       routine
	count, length int
	args          [3]*Node
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{
		numbers: map[uint64]*Node{}, shared: map[identity]*Node{}, indexes: map[[3]int][]*index{},
		selections: map[identity]*Node{}, expansions: map[*Node][]term{},
	}
}

// Input returns a node whose numbers are given to [Compile].
func Input(length int, level Level, bounds Interval) *Node {
	return &Node{Length: length, Level: level, Bounds: bounds}
}

// Number returns a constant scalar.
func (g *Graph) Number(x float64) *Node {
	key := math.Float64bits(x)
	if g.numbers[key] == nil {
		g.numbers[key] = constant([]float64{x})
	}
	return g.numbers[key]
}

// Vector returns a constant that keeps values, which must not be empty.
func (g *Graph) Vector(values []float64) *Node {
	if len(values) == 1 {
		return g.Number(values[0])
	}
	return constant(values)
}

func constant(values []float64) *Node {
	return &Node{Length: len(values), Values: values, Bounds: between(slices.Min(values), slices.Max(values))}
}

// add completes a node. A constant is computed by the kernels that would compute
// it in a run; it forgets its arguments, so that their memory can be freed.
func (g *Graph) add(n *Node) *Node {
	n.Level = Constant
	for _, arg := range n.args {
		n.Level = max(n.Level, arg.Level)
	}
	if n.Level == Constant {
		n.Level = PerBlock
		return g.Vector(Compile(1, nil, n).Outputs[0])
	}
	key := identity{kind: n.kind, op: n.op, index: n.index, routine: n.routine, count: n.count, length: n.Length}
	if copy(key.args[:], n.args) < len(n.args) {
		return n
	}
	if g.shared[key] == nil {
		g.shared[key] = n
	}
	return g.shared[key]
}

// Longest returns the length of the longest node.
func Longest(nodes ...*Node) int {
	length := 1
	for _, n := range nodes {
		length = max(length, n.Length)
	}
	return length
}

// ancestry lists the nodes and all that they are computed from, each after its arguments.
func ancestry(nodes ...*Node) (order []*Node) {
	seen := map[*Node]bool{}
	var visit func(nodes []*Node)
	visit = func(nodes []*Node) {
		for _, n := range nodes {
			if !seen[n] {
				seen[n] = true
				visit(n.args)
				order = append(order, n)
			}
		}
	}
	visit(nodes)
	return order
}

// Sources returns the set of the inputs that x is computed from.
func Sources(x *Node) map[*Node]bool {
	sources := map[*Node]bool{}
	for _, n := range ancestry(x) {
		if n.kind == leaf && n.Level > Constant {
			sources[n] = true
		}
	}
	return sources
}

// Bytes estimates the memory of the nodes and all that they are computed from, less the numbers of shared.
func Bytes(nodes, shared []*Node) (bytes int) {
	const nodeBytes = 160
	indexes := map[*index]bool{nil: true}
	for _, n := range ancestry(slices.Concat(nodes, shared)...) {
		if bytes += nodeBytes + 8*len(n.Values); !indexes[n.index] {
			bytes, indexes[n.index] = bytes+8*len(n.index.rows), true
		}
	}
	for _, n := range shared {
		bytes -= 8 * len(n.Values)
	}
	return bytes
}

// Work counts the numbers that a run goes over in one lane to compute x.
func Work(x *Node) (numbers int) {
	for _, n := range ancestry(x) {
		if n.Level == PerRun {
			numbers += max(n.Length, Longest(n.args...))
		}
		if n.Level == PerRun && n.kind == call {
			work, _ := n.routine.cost()
			numbers += work
		}
	}
	return numbers
}
