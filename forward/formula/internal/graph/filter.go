package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// Filter returns the log density of each observation of a hidden Markov model, given
// those before it in its block of so many rows. It takes each state's log densities of
// the observations, and as scalars the transition matrix, row by row, and the law
// of a block's first state.
func (g *Graph) Filter(logDensities, transitions, start []*Node, rows, block int) *Node {
	top := g.Top(logDensities)
	var args []*Node
	for _, x := range logDensities {
		args = append(args, g.Repeat(g.Apply(opPack, g.Sub(x, top)), rows))
	}
	packed := g.add(&Node{kind: filter, args: slices.Concat(args, transitions, start), count: block, Length: rows, Bounds: Reals})
	return g.Add(top, g.Apply(opLogOfPacked, packed))
}

// states is the number of a filter's states: it has K + K² + K arguments.
func (n *Node) states() int {
	k := 1
	for k*(k+2) < len(n.args) {
		k++
	}
	return k
}

func (l *loop) filter(dst *lanes.Vec, chunks []*lanes.Vec, n *Node) func() {
	k, width := n.states(), l.p.width
	chain := l.p.store(&Node{kind: stack, args: n.args[k:], Length: k*k + k, Level: n.Level}).Fold(width)
	transitions, start := chain.Slice(0, k*k), chain.Slice(k*k, k*k+k)
	densities, law, scratch := l.p.rows(k*l.most), lanes.NewMat(k, width), lanes.NewMat(2*k, width)
	return func() {
		for i, chunk := range chunks {
			copy(densities[i*len(*dst):], *chunk)
		}
		kernel.FilterStates(dst.Fold(width), law, densities[:k*len(*dst)].Fold(width), transitions, start, scratch, l.first%n.count, n.count)
	}
}

// A smoother is the routine for the adjoints of all of a filter's arguments, end to end. It takes the
// filter's adjoint, its densities, and its transitions and start.
type smoother struct{ states, rows, block int }

func filterPullback(g *Graph, n, adjoint *Node) (adjoints []*Node) {
	k, first := n.states(), 0
	all := g.call(smoother{k, n.Length, n.count}, k*(n.Length+k+1), Reals, adjoint, g.concatenate(n.args[:k]), g.concatenate(n.args[k:]))
	for _, arg := range n.args {
		adjoints = append(adjoints, g.rowsOf(all, first, first+arg.Length))
		first += arg.Length
	}
	return adjoints
}

func (s smoother) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	_, numbers := s.cost()
	k, scratch := s.states, lanes.NewMat(numbers, dst.Width())
	transitions, start := args[2].Slice(0, k*k), args[2].Slice(k*k, k*k+k)
	return func() { kernel.SmoothStates(dst, args[0], args[1], transitions, start, scratch, s.block) }
}

func (s smoother) cost() (work, scratch int) {
	return 3 * s.rows * s.states * s.states, 5*s.states + s.rows
}
