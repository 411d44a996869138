package graph

import "github.com/roadrunner/roadrunner/lanes"

// A routine computes a node from all the rows of its arguments at once, as a matrix
// product or an ODE's solver does. Calls of equal routines on equal arguments are shared.
type routine interface {
	// bind returns the step that sets dst from args. Nothing else writes to dst, which starts as zeros.
	bind(dst *lanes.Mat, args []*lanes.Mat) func()
	// cost estimates the numbers that the step goes over in one lane, and those that it holds beside dst.
	cost() (work, scratch int)
}

// A differentiable routine knows its rule for reverse-mode differentiation.
type differentiable interface {
	// pullback returns the adjoint of each argument of n, given that of each row of n.
	// A nil among them is 0.
	pullback(g *Graph, n, adjoint *Node) []*Node
}

// A partnered routine shares memory with another in the same program, as an ODE's solver does its steps with its adjoint.
type partnered interface {
	// in returns the routine for the node n of a program, which has stored its arguments.
	in(p *Program, n *Node) routine
}

func (g *Graph) call(r routine, length int, bounds Interval, args ...*Node) *Node {
	return g.add(&Node{kind: call, routine: r, args: args, Length: length, Bounds: bounds})
}

func (p *Program) call(dst lanes.Vec, n *Node) {
	args := make([]*lanes.Mat, len(n.args))
	for i, arg := range n.args {
		args[i] = p.store(arg).Fold(p.width)
	}
	r := n.routine
	if partner, ok := r.(partnered); ok {
		r = partner.in(p, n)
	}
	p.schedule(n.Level, r.bind(dst.Fold(p.width), args))
}

// LaneBytes estimates the memory that the routines behind x hold in each lane.
func LaneBytes(x *Node) (bytes int) {
	for _, n := range ancestry(x) {
		if n.kind == call {
			_, numbers := n.routine.cost()
			for _, arg := range n.args {
				numbers += arg.Length
			}
			bytes += 8 * (numbers + n.Length)
		}
	}
	return bytes
}
