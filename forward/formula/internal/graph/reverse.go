package graph

import "slices"

// Gradient returns the derivatives of the scalar x by the inputs, and a twin of x, with
// the same bits, that shares its work with them. It must be [Differentiable].
func Gradient(x *Node, inputs []*Node) (twin *Node, derivatives []*Node) {
	g := New()
	twin = g.adopt(x)
	return twin, g.Pullback([]*Node{twin}, []*Node{g.Number(1)}, inputs)
}

// Differentiable reports whether every operation by which x depends on a PerRun input has a rule.
func Differentiable(x *Node) bool {
	for _, n := range ancestry(x) {
		rearranges := n.kind == leaf || n.kind == selection || n.kind == stack || n.routine == concatenation{}
		if n.Level == PerRun && !rearranges && n.rule() == nil && n.pullback() == nil {
			return false
		}
	}
	return true
}

// Pullback returns the derivatives by the PerRun inputs of the sum of the outputs' rows, each times that row
// of its adjoint. It returns nil if it meets an operation without a rule.
func (g *Graph) Pullback(outputs, adjoints, inputs []*Node) []*Node {
	order := ancestry(outputs...)
	r := reversal{g, map[*Node][]adjoint{}, map[*Node][]selected{}, unbounded(order)}
	for i, n := range outputs {
		r.pass(adjoint{g: g, scale: g.Number(1)}.with(adjoints[i]), n, n.Length)
	}
	for _, n := range slices.Backward(order) {
		if n.kind == leaf {
			continue
		}
		if a := r.adjointOf(n); a.scale != nil && !r.pull(a, n) {
			return nil
		}
	}
	derivatives := make([]*Node, len(inputs))
	for i, n := range inputs {
		derivative := g.Number(0)
		if a := r.adjointOf(n); a.scale != nil {
			derivative = a.node()
		}
		derivatives[i] = g.Repeat(derivative, n.Length)
	}
	return derivatives
}

// A reversal carries adjoints from the outputs to the inputs. It gathers what each node's
// readers pass to all its rows, and what its selections pass to some.
type reversal struct {
	g         *Graph
	passed    map[*Node][]adjoint
	selected  map[*Node][]selected
	unbounded map[*Node]bool
}

// pass hands a to a node, which its reader took for so many rows.
func (r reversal) pass(a adjoint, to *Node, rows int) {
	if a.scale == nil || to.Level < PerRun {
		return
	}
	if to.Scalar() {
		a = a.summed(rows)
	}
	r.passed[to] = append(r.passed[to], a)
}

func (r reversal) adjointOf(n *Node) adjoint {
	parts := slices.Concat(r.passed[n], scatterAll(r.selected[n], n.Length))
	if len(parts) == 0 {
		return adjoint{}
	}
	a := total(parts)
	// A result that is finite can have made no use of an infinite row.
	a.masked = a.masked || r.unbounded[n]
	if a.scale.Level == Constant && a.rows.Level == Constant && !a.scale.Is(0) && !slices.Contains(a.rows.Values, 0) {
		a.masked = false
	}
	return a
}

// pull passes the adjoint of n on to its arguments, and reports whether it has a rule.
func (r reversal) pull(a adjoint, n *Node) bool {
	switch {
	case n.kind == selection && n.args[0].Scalar():
		r.pass(a, n.args[0], n.Length)
	case n.kind == selection:
		r.selected[n.args[0]] = append(r.selected[n.args[0]], selected{a, n.index})
	case n.kind == stack, n.routine == concatenation{}:
		first := 0
		for _, arg := range n.args {
			r.pass(a.slice(first, first+arg.Length), arg, arg.Length)
			first += arg.Length
		}
	case n.rule() != nil:
		for i, arg := range n.args {
			if arg.Level == PerRun {
				r.pass(n.rule()(a, n, i), arg, n.loopRows())
			}
		}
	case n.pullback() != nil:
		adjoints, scale := n.pullback()(r.g, n, r.g.Repeat(a.rows, n.Length)), a.with(r.g.Number(1))
		for i, rows := range adjoints {
			if rows != nil {
				r.pass(scale.times(rows), n.args[i], n.args[i].Length)
			}
		}
		return adjoints != nil
	default:
		return false
	}
	return true
}

// rule returns that of a node which takes its arguments row by row, or else nil.
func (n *Node) rule() rule {
	switch n.kind {
	case elementwise:
		return n.op.rule
	case dotProduct:
		return productRule
	case maxRow:
		return maxRowRule
	case scatter:
		return scatterRule
	case combination:
		return combinationRule
	}
	return nil
}

// pullback returns the rule, as a [differentiable] routine has it, of a node whose adjoint needs all rows at once, or else nil.
func (n *Node) pullback() func(g *Graph, n, adjoint *Node) []*Node {
	switch routine, hasRule := n.routine.(differentiable); {
	case hasRule:
		return routine.pullback
	case n.kind == recurrence:
		return recurrencePullback
	case n.kind == filter:
		return filterPullback
	case n.kind == squares:
		return squaresPullback
	}
	return nil
}

// GradientLaneBytes estimates the memory in each lane of the two programs for the gradient of x, with x and without.
// Each holds, about three times over, the nodes that no loop can take in chunks on its way backwards.
func GradientLaneBytes(x *Node) int {
	const programs, copies = 2, 3
	whole, numbers := map[*Node]bool{}, 0
	for _, n := range ancestry(x) {
		if n.pullback() != nil || n.kind == leaf {
			whole[n] = true
		}
		for _, arg := range n.args {
			whole[arg] = whole[arg] || n.pullback() != nil || n.kind == selection
		}
	}
	for n, is := range whole {
		if is && n.Level == PerRun {
			numbers += n.Length
		}
	}
	return programs * (8*copies*numbers + LaneBytes(x))
}
