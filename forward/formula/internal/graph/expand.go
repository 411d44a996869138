package graph

import "slices"

// A term is a coefficient times a basis, which is a vector or the number 1. The
// coefficient is a scalar, or has one value for each group of rows, as a[group] has.
type term struct{ coefficient, basis *Node }

// mostTerms bounds the work of expanding a sum, and of factoring a sum of squares.
const mostTerms = 64

// A grouping puts each row in one of a few groups.
type grouping struct {
	index  *index
	groups int
}

// groupingOf returns the groups in which x is known to have one value, or none.
func groupingOf(x *Node) grouping {
	if x.kind != selection || x.Level != PerRun || !repeats(x.Length, x.args[0]) {
		return grouping{}
	}
	return grouping{x.index, x.args[0].Length}
}

// compatible reports whether two coefficients combine to a coefficient.
func compatible(a, b *Node) bool { return a.Scalar() || b.Scalar() || groupingOf(a) == groupingOf(b) }

// expand writes x as a sum of terms.
func (g *Graph) expand(x *Node) []term {
	if g.expansions[x] == nil {
		terms := g.newExpansion(x)
		if terms == nil || len(terms) > mostTerms {
			terms = []term{{g.Number(1), x}}
		}
		g.expansions[x] = terms
	}
	return g.expansions[x]
}

func (g *Graph) newExpansion(x *Node) []term {
	switch {
	case x.Scalar(), groupingOf(x) != grouping{}:
		return []term{{x, g.Number(1)}}
	case x.Level < PerRun:
		return nil
	case x.op == opAdd:
		return g.merge(g.expand(x.args[0]), g.expand(x.args[1]))
	case x.op == opSub:
		return g.merge(g.expand(x.args[0]), g.expand(g.Neg(x.args[1])))
	case x.op == opMulAdd:
		return g.merge(g.expand(x.args[2]), g.expand(g.Mul(x.args[0], x.args[1])))
	case x.op == opMul && groupingOf(x.args[1]) != grouping{} && x.args[0].Level == PerRun:
		return g.distribute(x.args[1], g.expand(x.args[0]))
	case x.op == opMul:
		return g.distribute(x.args[0], g.expand(x.args[1]))
	}
	return nil
}

// distribute multiplies each term by factor, or returns nil if that would add work to a run.
func (g *Graph) distribute(factor *Node, terms []term) []term {
	terms = slices.Clone(terms)
	for i, t := range terms {
		switch {
		case factor.Scalar(), groupingOf(factor) != grouping{} && t.basis.Level < PerRun && compatible(factor, t.coefficient):
			terms[i].coefficient = g.Mul(factor, t.coefficient)
		case factor.Level < PerRun && t.basis.Level < PerRun:
			terms[i].basis = g.Mul(factor, t.basis)
		default:
			return nil
		}
	}
	return terms
}

func (g *Graph) merge(a, b []term) []term {
	terms := slices.Clone(a)
	for _, t := range b {
		if i := slices.IndexFunc(terms, func(u term) bool { return u.basis == t.basis && compatible(u.coefficient, t.coefficient) }); i >= 0 {
			terms[i].coefficient = g.Add(terms[i].coefficient, t.coefficient)
		} else {
			terms = append(terms, t)
		}
	}
	return terms
}

// crossed gives terms with several groupings, such as a[site] + b[year], one group for
// each combination that occurs. It leaves them as they are if few rows share a combination.
func (g *Graph) crossed(terms []term, rows int) []term {
	if !slices.ContainsFunc(terms, func(t term) bool { return !compatible(t.coefficient, terms[0].coefficient) }) {
		return terms
	}
	groups := make([]int, rows)
	var firstRows []int
	for _, t := range terms {
		numbers := map[[2]int]int{}
		firstRows = nil
		for row, group := range t.coefficient.index.rows {
			pair := [2]int{groups[row], group}
			if _, seen := numbers[pair]; !seen {
				numbers[pair], firstRows = len(firstRows), append(firstRows, row)
			}
			groups[row] = numbers[pair]
		}
	}
	if len(firstRows) == 1 || 2*len(firstRows) > rows {
		return terms
	}
	ix, regrouped := g.indexOf(groups), slices.Clone(terms)
	for i, t := range terms {
		// Select would make one selection of the two again.
		regrouped[i].coefficient = g.add(&Node{kind: selection, args: []*Node{g.Select(t.coefficient, firstRows)}, index: ix, Length: rows, Bounds: t.coefficient.Bounds})
	}
	return g.merge(nil, regrouped)
}
