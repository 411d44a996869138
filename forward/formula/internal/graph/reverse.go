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
		_, hasRule := n.routine.(differentiable)
		if n.Level == PerRun && (n.kind == elementwise && n.op.rule == nil || n.kind == call && !hasRule) {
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
	parts := append(r.passed[n], scatterAll(r.selected[n], n.Length)...)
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
	case n.kind == elementwise, n.reduces(), n.kind == combination, n.kind == squares:
		return r.applyRule(a, n)
	default:
		return r.pullWhole(a, n)
	}
	return true
}

func (r reversal) applyRule(a adjoint, n *Node) bool {
	apply := ruleOf(n)
	if apply == nil {
		return false
	}
	for i, arg := range n.args {
		if arg.Level == PerRun {
			r.pass(apply(a, n, i), arg, rowsRead(n, i))
		}
	}
	return true
}

func ruleOf(n *Node) rule {
	switch n.kind {
	case dotProduct:
		return productRule
	case maxRow:
		return maxRowRule
	case scatter:
		return scatterRule
	case combination:
		return combinationRule
	case squares:
		return squaresRule
	case elementwise:
		return n.op.rule
	}
	return nil
}

// rowsRead is the number of rows for which n takes its argument i.
func rowsRead(n *Node, i int) int {
	if n.kind == squares || n.kind == combination && i > 0 {
		return n.args[i].Length
	}
	return n.loopRows()
}

// pullWhole applies a rule that takes all rows of the adjoint as one node, and serves all arguments at once.
func (r reversal) pullWhole(a adjoint, n *Node) bool {
	var adjoints []*Node
	switch routine, hasRule := n.routine.(differentiable); {
	case n.kind == filter:
		adjoints = filterPullback(r.g, n, r.g.Repeat(a.rows, n.Length))
	case n.kind == recurrence:
		adjoints = recurrencePullback(r.g, n, r.g.Repeat(a.rows, n.Length))
	case hasRule:
		adjoints = routine.pullback(r.g, n, r.g.Repeat(a.rows, n.Length))
	}
	scale := a.with(r.g.Number(1))
	for i, rows := range adjoints {
		if rows != nil {
			r.pass(scale.times(rows), n.args[i], n.args[i].Length)
		}
	}
	return adjoints != nil
}

// unbounded returns the set of the nodes that can be infinite at ordinary parameters, as the
// density of a mixture's component is outside its support, and log(dose/b) at a dose of 0.
func unbounded(order []*Node) map[*Node]bool {
	set := map[*Node]bool{}
	for _, n := range order {
		switch {
		case n.Level == Constant:
			set[n] = !n.Bounds.finite()
		case n.op == Log && !n.Scalar() && n.args[0].kind != leaf,
			n.op == opDiv && slices.Contains(n.args[1].Values, 0):
			set[n] = true
		case n.op != opShift:
			set[n] = slices.ContainsFunc(n.args, func(arg *Node) bool { return set[arg] })
		}
	}
	return set
}
