package graph

import (
	"maps"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Program computes some nodes for one block of lanes. A node's numbers lie row
// by row, as in a lanes.Mat.
type Program struct {
	// Outputs holds the numbers of the nodes that were asked for, after each Run.
	Outputs []lanes.Vec

	width  int
	stored map[*Node]lanes.Vec
	steps  []func()
	// passes holds the pass that stores a node, and results the nodes that a pass stores.
	passes  map[*Node]pass
	results map[pass][]*Node
	// scalars is the last step, if that is one.
	scalars *scalarProgram
	// solvers holds that of each ODE's solution.
	solvers map[*Node]*solver
}

// Compile lays out the outputs for width lanes, and computes all that is
// PerBlock. The program reads each [Input] where inputs says, and never writes there.
func Compile(width int, inputs map[*Node]lanes.Vec, outputs ...*Node) *Program {
	p := &Program{width: width, stored: map[*Node]lanes.Vec{}, passes: map[*Node]pass{}, results: map[pass][]*Node{}, solvers: map[*Node]*solver{}}
	maps.Copy(p.stored, inputs)
	p.plan(outputs)
	for _, n := range outputs {
		p.Outputs = append(p.Outputs, p.store(n))
	}
	return p
}

// Run computes the outputs from the present numbers of the inputs.
func (p *Program) Run() {
	for _, step := range p.steps {
		step()
	}
}

// schedule takes a step now, or in every run, as its level demands.
func (p *Program) schedule(level Level, step func()) {
	if level == PerRun {
		p.steps, p.scalars = append(p.steps, step), nil
	} else {
		step()
	}
}

func (p *Program) rows(n int) lanes.Vec { return lanes.NewMat(n, p.width).Flat() }

// store returns memory that holds all of n from this point of a run on.
func (p *Program) store(n *Node) lanes.Vec {
	if p.stored[n] == nil {
		p.stored[n] = p.newStore(n)
	}
	return p.stored[n]
}

func (p *Program) newStore(n *Node) lanes.Vec {
	switch {
	case n.Level == Constant && p.width == 1:
		return n.Values
	case n.kind == selection && n.index.consecutive:
		return p.store(n.args[0])[n.index.rows[0]*p.width:][:n.Length*p.width]
	case p.looped(n):
		return p.loopFor(n)
	}
	dst := p.rows(n.Length)
	switch {
	case n.Level == Constant:
		kernel.Spread(dst.Fold(p.width), n.Values)
	case p.isScalarWork(n):
		p.emitNode(dst, n)
	case n.kind == stack:
		for i, arg := range n.args {
			row := p.store(arg)
			p.schedule(arg.Level, func() { copy(dst[i*p.width:], row) })
		}
	case n.kind == elementwise:
		p.schedule(n.Level, n.op.bind(&dst, p.storeAll(n.args)))
	case n.kind == squares:
		p.squares(dst, n)
	default:
		p.call(dst, n)
	}
	return dst
}

func (p *Program) storeAll(nodes []*Node) []*lanes.Vec {
	all := make([]*lanes.Vec, len(nodes))
	for i, n := range nodes {
		all[i] = new(p.store(n))
	}
	return all
}
