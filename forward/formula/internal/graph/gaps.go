package graph

import "slices"

// LogGaps holds the logs of an input's distances from its two bounds, where they are known
// from elsewhere. They stay exact when the input itself has rounded onto a bound.
type LogGaps struct {
	Bounds       Interval
	Above, Below *Node
}

// WithLogGaps returns the nodes with every such log, as in log(x) or log1m(x), taken from gaps.
// A node that has none among its ancestors is returned as it is.
func (g *Graph) WithLogGaps(gaps map[*Node]LogGaps, nodes []*Node) []*Node {
	r := rewriter{g, gaps, map[*Node]*Node{}}
	return r.rewriteAll(nodes)
}

type rewriter struct {
	*Graph
	gaps      map[*Node]LogGaps
	rewritten map[*Node]*Node
}

func (r rewriter) rewriteAll(nodes []*Node) []*Node {
	all := slices.Clone(nodes)
	for i, n := range nodes {
		if n.Level == PerRun && r.rewritten[n] == nil {
			r.rewritten[n] = r.rewrite(n)
		}
		if n.Level == PerRun {
			all[i] = r.rewritten[n]
		}
	}
	return all
}

func (r rewriter) rewrite(n *Node) *Node {
	var exact *Node
	switch {
	case n.op == Log:
		exact = r.exactLog(n.args[0], deepestProduct)
	case n.op == Log1p && n.args[0].op == opMul && n.args[0].args[0].Is(-1):
		exact = r.gapsOf(n.args[0].args[1]).below(1)
	case n.op == Log1p:
		exact = r.gapsOf(n.args[0]).above(-1)
	}
	if exact != nil {
		return exact
	}
	args := r.rewriteAll(n.args)
	if slices.Equal(args, n.args) {
		return n
	}
	changed := *n
	changed.args = args
	return r.add(&changed)
}

// deepestProduct bounds the products that a log is followed through, since a graph that shares its nodes has very many paths.
const deepestProduct = 4

// exactLog returns the log of x if x is a gap, or a product of gaps and of numbers that no run changes. Else it returns nil.
func (r rewriter) exactLog(x *Node, depth int) *Node {
	isNumber := func(n *Node) bool { return n.Level == Constant && n.Scalar() }
	switch {
	case x.Level < PerRun && x.Bounds.Low > 0:
		return r.Apply(Log, x)
	case x.op == opSub && isNumber(x.args[0]):
		return r.gapsOf(x.args[1]).below(x.args[0].At(0))
	case x.op == opSub && isNumber(x.args[1]):
		return r.gapsOf(x.args[0]).above(x.args[1].At(0))
	case depth == 0:
	case x.op == Sqrt:
		return ifKnown(r.Mul, r.Number(0.5), r.exactLog(x.args[0], depth-1))
	case x.op == opMul:
		return ifKnown(r.Add, r.exactLog(x.args[0], depth-1), r.exactLog(x.args[1], depth-1))
	case x.op == opDiv:
		return ifKnown(r.Sub, r.exactLog(x.args[0], depth-1), r.exactLog(x.args[1], depth-1))
	}
	return r.gapsOf(x).above(0)
}

func ifKnown(combine func(x, y *Node) *Node, x, y *Node) *Node {
	if x == nil || y == nil {
		return nil
	}
	return combine(x, y)
}

// gapsOf returns those of an input, or of some of its rows.
func (r rewriter) gapsOf(x *Node) LogGaps {
	if x.kind != selection {
		return r.gaps[x]
	}
	gaps := r.gaps[x.args[0]]
	for _, side := range []**Node{&gaps.Above, &gaps.Below} {
		if *side != nil {
			*side = r.selectRows(*side, x.index)
		}
	}
	return gaps
}

// above returns log(x - bound) if that is the lower bound, and else nil.
func (l LogGaps) above(bound float64) *Node {
	if bound != l.Bounds.Low {
		return nil
	}
	return l.Above
}

// below returns log(bound - x) if that is the upper bound, and else nil.
func (l LogGaps) below(bound float64) *Node {
	if bound != l.Bounds.High {
		return nil
	}
	return l.Below
}
