package graph

import "slices"

// A term is a scalar coefficient times a basis, which is a vector or the number 1.
type term struct{ coefficient, basis *Node }

// mostTerms bounds the work of expanding a sum, and of factoring a sum of squares.
const mostTerms = 64

// Sum returns the sum of so many rows of x. Sums of data are taken out of it, so
// a density with sufficient statistics costs nothing for each row.
func (g *Graph) Sum(x *Node, rows int) *Node {
	total := g.Number(0)
	var rest []term
	for _, t := range g.expand(x) {
		if sum := g.shortSum(t.basis, rows); sum != nil {
			total = g.Add(total, g.Mul(t.coefficient, sum))
		} else {
			rest = append(rest, t)
		}
	}
	switch len(rest) {
	case 0:
		return total
	case 1:
		return g.Add(total, g.Mul(rest[0].coefficient, g.longSum(rest[0].basis)))
	}
	// One pass over the rows shares what the terms have in common.
	combined := g.Number(0)
	for _, t := range rest {
		combined = g.Add(combined, g.Mul(t.coefficient, t.basis))
	}
	return g.Add(total, g.longSum(combined))
}

// shortSum returns the sum of x if a run need not go over its rows, or else nil.
func (g *Graph) shortSum(x *Node, rows int) *Node {
	switch {
	case x.Scalar():
		return g.Mul(g.Number(float64(rows)), x)
	case x.Level < PerRun:
		return g.longSum(x)
	case x.op == opWeigh && x.args[0].Scalar():
		return g.Weigh(x.args[0], g.Sum(x.args[1], rows))
	case x.op == opWeigh && x.args[1].Scalar():
		return g.Weigh(g.Sum(x.args[0], rows), x.args[1])
	case x.op == opMul && x.args[0] == x.args[1]:
		return g.sumOfSquares(g.expand(x.args[0]), rows)
	}
	return nil
}

func (g *Graph) longSum(x *Node) *Node {
	if x.op == opMul {
		return g.dot(x.args[0], x.args[1], x.Length)
	}
	return g.dot(x, g.Number(1), x.Length)
}

func (g *Graph) dot(x, y *Node, rows int) *Node {
	bounds := productBounds(x, y).times(Interval{float64(rows), float64(rows)})
	return g.add(&Node{kind: dotProduct, args: []*Node{x, y}, count: rows, Length: 1, Bounds: bounds})
}

// Highest returns the largest row of x.
func (g *Graph) Highest(x *Node) *Node {
	return g.add(&Node{kind: highest, args: []*Node{x}, count: x.Length, Length: 1, Bounds: x.Bounds})
}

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
	case x.Scalar():
		return []term{{x, g.Number(1)}}
	case x.Level < PerRun:
		return nil
	case x.op == opAdd:
		return g.merge(g.expand(x.args[0]), g.expand(x.args[1]))
	case x.op == opSub:
		return g.merge(g.expand(x.args[0]), g.expand(g.Neg(x.args[1])))
	case x.op == opMulAdd:
		return g.merge(g.expand(x.args[2]), g.expand(g.Mul(x.args[0], x.args[1])))
	case x.op == opMul:
		return g.distribute(x.args[0], g.expand(x.args[1]))
	}
	return nil
}

// distribute multiplies each term by factor, or returns nil if that would add work to a run.
func (g *Graph) distribute(factor *Node, terms []term) []term {
	if !factor.Scalar() && (factor.Level == PerRun || !linear(terms)) {
		return nil
	}
	terms = slices.Clone(terms)
	for i, t := range terms {
		if factor.Scalar() {
			terms[i].coefficient = g.Mul(factor, t.coefficient)
		} else {
			terms[i].basis = g.Mul(factor, t.basis)
		}
	}
	return terms
}

// linear reports whether the terms combine vectors of data.
func linear(terms []term) bool {
	return !slices.ContainsFunc(terms, func(t term) bool { return t.basis.Level == PerRun })
}

func (g *Graph) merge(a, b []term) []term {
	terms := slices.Clone(a)
	for _, t := range b {
		if i := slices.IndexFunc(terms, func(u term) bool { return u.basis == t.basis }); i >= 0 {
			terms[i].coefficient = g.Add(terms[i].coefficient, t.coefficient)
		} else {
			terms = append(terms, t)
		}
	}
	return terms
}

// sumOfSquares returns |Σ cⱼdⱼ|² for vectors of data dⱼ, or nil if going over the
// rows is as fast. Modified Gram-Schmidt gives dⱼ = qⱼ + Σ rᵢⱼqᵢ over i < j with
// orthogonal q, so the sum is Σ |qᵢ|²(cᵢ + Σ rᵢⱼcⱼ)² over j > i. Unlike the normal
// equations, this loses no digits to data that are collinear or far from 0.
func (g *Graph) sumOfSquares(terms []term, rows int) *Node {
	// Vectors that differ between lanes are not kept between the steps, but computed again.
	const rowsPerTerm, mostPerBlock = 4, 8
	perBlock := slices.ContainsFunc(terms, func(t term) bool { return t.basis.Level == PerBlock })
	if !linear(terms) || rows < rowsPerTerm*len(terms) || perBlock && len(terms) > mostPerBlock {
		return nil
	}
	terms = slices.Clone(terms)
	// With the constant coefficients last, the last square is constant too.
	slices.SortStableFunc(terms, func(a, b term) int { return int(b.coefficient.Level - a.coefficient.Level) })
	total := g.Number(0)
	for i, t := range terms {
		q, along := t.basis, t.coefficient
		norm := g.dot(q, q, rows)
		for j := len(terms) - 1; j > i; j-- {
			r := g.Either(norm, g.Div(g.dot(q, terms[j].basis, rows), norm), g.Number(0))
			terms[j].basis = g.Sub(terms[j].basis, g.Mul(r, q))
			along = g.Add(along, g.Mul(r, terms[j].coefficient))
		}
		total = g.Add(total, g.Mul(norm, g.Mul(along, along)))
	}
	return total
}
