package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A body is a function that a routine runs many times, such as the rates of an ODE. It has a graph of its
// own, whose inputs are the variables, which the routine sets, and one for each of the routine's arguments.
type body struct {
	variables, arguments []*Node
}

// enclose copies outputs of g into the graph h, as functions of the variables and of arguments. The first
// arguments are the given inputs. The others stand for the nodes that are computed from neither, which it
// returns as captured, so that a run computes those only once.
func (g *Graph) enclose(h *Graph, variables, given, outputs []*Node) (b body, inner, captured []*Node) {
	b = body{variables, slices.Clone(given)}
	varying, copies := descendants(slices.Concat(variables, given), outputs), map[*Node]*Node{}
	var copyAll func(nodes []*Node) []*Node
	copyOf := func(n *Node) *Node {
		switch {
		case n.Level == Constant, varying[n] && n.kind == leaf:
			return n
		case !varying[n]:
			argument := Input(n.Length, PerRun, n.Bounds)
			b.arguments, captured = append(b.arguments, argument), append(captured, n)
			return argument
		case n.op == opDiv && !varying[n.args[1]]:
			factors := copyAll([]*Node{n.args[0], g.Div(g.Number(1), n.args[1])})
			return h.Mul(factors[0], factors[1])
		}
		twin := *n
		twin.args = copyAll(n.args)
		return h.add(&twin)
	}
	copyAll = func(nodes []*Node) (all []*Node) {
		for _, n := range nodes {
			if copies[n] == nil {
				copies[n] = copyOf(n)
			}
			all = append(all, copies[n])
		}
		return all
	}
	inner = copyAll(outputs)
	return b, inner, captured
}

// descendants returns the set of the roots, and of all between them and the outputs.
func descendants(roots, outputs []*Node) map[*Node]bool {
	set := map[*Node]bool{}
	for _, n := range roots {
		set[n] = true
	}
	for _, n := range ancestry(outputs...) {
		set[n] = set[n] || slices.ContainsFunc(n.args, func(arg *Node) bool { return set[arg] })
	}
	return set
}

// inputsLike returns a fresh input of the length of each node.
func inputsLike(nodes []*Node) (inputs []*Node) {
	for _, n := range nodes {
		inputs = append(inputs, Input(n.Length, PerRun, Reals))
	}
	return inputs
}

// totalLength adds up the lengths of the nodes.
func totalLength(nodes []*Node) (length int) {
	for _, n := range nodes {
		length += n.Length
	}
	return length
}

// split returns consecutive parts of x, with the lengths of the nodes.
func (g *Graph) split(x *Node, like []*Node) (parts []*Node) {
	first := 0
	for _, n := range like {
		parts, first = append(parts, g.rowsOf(x, first, first+n.Length)), first+n.Length
	}
	return parts
}

// A memory says where the inputs of a body lie.
type memory map[*Node]lanes.Vec

// memory puts the variables, end to end, in point, and the arguments in args.
func (b body) memory(point *lanes.Mat, args []*lanes.Mat) memory {
	m := memory{}
	for i, n := range b.arguments {
		m[n] = args[i].Flat()
	}
	return m.with(b.variables, point)
}

// with adds inputs that lie end to end in rows.
func (m memory) with(inputs []*Node, rows *lanes.Mat) memory {
	rest := rows.Flat()
	for _, n := range inputs {
		m[n], rest = rest[:n.Length*rows.Width()], rest[n.Length*rows.Width():]
	}
	return m
}

// compile returns the function that computes the outputs, and puts them end to end in dst.
func (m memory) compile(width int, outputs []*Node) func(dst *lanes.Mat) {
	p := Compile(width, m, outputs...)
	return func(dst *lanes.Mat) {
		p.Run()
		rest := dst.Flat()
		for _, output := range p.Outputs {
			rest = rest[copy(rest, output):]
		}
	}
}
