package graph

// logOf returns the log of x in a form that is faster or keeps more digits, or nil if it knows none.
func (g *Graph) logOf(x *Node) *Node {
	switch e := g.logOddsAgainst(x); {
	case x.op == Exp:
		return x.args[0]
	case e != nil:
		return g.Neg(g.Apply(LogAddExp, g.Number(0), e))
	case x.op == opSub && x.args[0].Is(1):
		return g.logOfComplement(x.args[1])
	case x.op == opAdd && g.exponent(x.args[0]) != nil && g.exponent(x.args[1]) != nil:
		return g.Apply(LogAddExp, g.exponent(x.args[0]), g.exponent(x.args[1]))
	case x.op != opMul || hull(x.args...).Low < 0:
	case !x.Scalar() && scaled(x), x.args[0].op == Exp, x.args[1].op == Exp:
		return g.Add(g.Apply(Log, x.args[0]), g.Apply(Log, x.args[1]))
	}
	return nil
}

// logOfComplement returns log(1 - p) for a probability of a known form, or else nil.
// Such a p rounds to 1 long before this log is large, and leaves chains nothing to climb.
func (g *Graph) logOfComplement(p *Node) *Node {
	switch e := g.logOddsAgainst(p); {
	case e != nil:
		return g.Neg(g.Apply(LogAddExp, g.Number(0), g.Neg(e)))
	case p.op == opSub && p.args[0].Is(1):
		return g.Apply(Log, p.args[1])
	case p.op == Exp && p.args[0].op == LogPhi:
		return g.Apply(LogPhi, g.Neg(p.args[0].args[0]))
	case p.op == Exp:
		return g.Apply(Log, g.Neg(g.Apply(Expm1, p.args[0])))
	}
	return nil
}

// logOddsAgainst returns b - a if p is exp(a) / (exp(a) + exp(b)), or else nil.
func (g *Graph) logOddsAgainst(p *Node) *Node {
	if p.op != opDiv || p.args[1].op != opAdd {
		return nil
	}
	for i, same := range p.args[1].args {
		if a, b := g.exponent(same), g.exponent(p.args[1].args[1-i]); same == p.args[0] && a != nil && b != nil {
			return g.Sub(b, a)
		}
	}
	return nil
}

// exponent returns a if x is exp(a), as 1 is exp(0), or else nil.
func (g *Graph) exponent(x *Node) *Node {
	switch {
	case x.op == Exp:
		return x.args[0]
	case x.Is(1):
		return g.Number(0)
	}
	return nil
}
