package graph

// logOf returns the log of x in a form that is faster or keeps more digits, or nil if it knows none.
func (g *Graph) logOf(x *Node) *Node {
	switch e := logOddsAgainst(x); {
	case x.op == Exp:
		return x.args[0]
	case e != nil:
		return g.Neg(g.Apply(LogAddExp, g.Number(0), e))
	case x.op == opSub && x.args[0].Is(1):
		return g.logOfComplement(x.args[1])
	case !x.Scalar() && scaled(x) && hull(x.args...).Low >= 0:
		return g.Add(g.Apply(Log, x.args[0]), g.Apply(Log, x.args[1]))
	}
	return nil
}

// logOfComplement returns log(1 - p) for a logistic or normal probability, or else
// nil. Such a p rounds to 1 long before this log is large, and leaves chains nothing to climb.
func (g *Graph) logOfComplement(p *Node) *Node {
	switch e := logOddsAgainst(p); {
	case e != nil:
		return g.Neg(g.Apply(LogAddExp, g.Number(0), g.Neg(e)))
	case p.op == Exp && p.args[0].op == LogPhi:
		return g.Apply(LogPhi, g.Neg(p.args[0].args[0]))
	}
	return nil
}

// logOddsAgainst returns e if p is 1 / (1 + exp(e)), or else nil.
func logOddsAgainst(p *Node) *Node {
	if p.op != opDiv || !p.args[0].Is(1) || p.args[1].op != opAdd {
		return nil
	}
	for i, one := range p.args[1].args {
		if other := p.args[1].args[1-i]; one.Is(1) && other.op == Exp {
			return other.args[0]
		}
	}
	return nil
}
