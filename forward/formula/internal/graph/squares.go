package graph

import "slices"

// sumOfSquares returns |Σ cⱼdⱼ|² for vectors of data dⱼ, or nil if going over the
// rows is as fast. Modified Gram-Schmidt gives dⱼ = qⱼ + Σ rᵢⱼqᵢ over i < j with
// orthogonal q, so the sum is Σ |qᵢ|²(cᵢ + Σ rᵢⱼcⱼ)² over j > i. Unlike the normal
// equations, this loses no digits to data that are collinear or far from 0.
//
// Terms whose coefficients differ between groups come first, and are taken out group by group.
func (g *Graph) sumOfSquares(terms []term, rows int) *Node {
	grouped := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.coefficient.Scalar() })
	common := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return !t.coefficient.Scalar() })
	if terms = slices.Concat(grouped, common); !factorable(terms, grouped, rows) {
		return nil
	}
	total := g.Number(0)
	for i := range grouped {
		total = g.Add(total, g.takeOutByGroup(terms[i], terms[i+1:]))
	}
	if common = terms[len(grouped):]; len(common) == 0 {
		return total
	}
	var coefficients, triangle []*Node
	for i, t := range common {
		q := t.basis
		norm := g.dot(q, q, rows)
		coefficients, triangle = append(coefficients, t.coefficient), append(triangle, norm)
		for j := i + 1; j < len(common); j++ {
			r := g.share(g.dot(q, common[j].basis, rows), norm)
			common[j].basis, triangle = g.Apply(opMulAdd, g.Neg(r), q, common[j].basis), append(triangle, r)
		}
	}
	return g.Add(total, g.add(&Node{kind: squares, args: []*Node{g.Join(coefficients...), g.Join(triangle...)}, Length: 1, Bounds: nonNegative}))
}

// factorable reports whether the terms combine vectors of data, and are few enough for factoring to pay.
func factorable(terms, grouped []term, rows int) bool {
	// Vectors that differ between lanes are not kept between the steps, but computed again.
	const rowsPerTerm, mostPerBlock = 2, 8
	level := Constant
	for _, t := range terms {
		level = max(level, t.basis.Level)
	}
	if len(grouped) == 0 {
		return rows >= rowsPerTerm*len(terms) && (level == Constant || level == PerBlock && len(terms) <= mostPerBlock)
	}
	by := groupingOf(grouped[0].coefficient)
	return level == Constant && rows >= rowsPerTerm*len(grouped)*by.groups &&
		!slices.ContainsFunc(grouped, func(t term) bool { return groupingOf(t.coefficient) != by })
}

// takeOutByGroup makes the later bases orthogonal to that of t within each group, and returns t's part of the sum.
func (g *Graph) takeOutByGroup(t term, later []term) *Node {
	q, by, along := t.basis, groupingOf(t.coefficient), t.coefficient.args[0]
	norms := g.groupSums(g.Mul(q, q), by)
	for j, u := range later {
		r, c := g.share(g.groupSums(g.Mul(q, u.basis), by), norms), u.coefficient
		if !c.Scalar() {
			c = c.args[0]
		}
		later[j].basis, along = g.Apply(opMulAdd, g.selectRows(g.Neg(r), by.index), q, u.basis), g.Add(along, g.Mul(r, c))
	}
	return g.dot(g.Mul(norms, along), along, by.groups)
}

// share is product/norm, and 0 for a vector of which nothing is left.
func (g *Graph) share(product, norm *Node) *Node {
	return g.Either(norm, g.Div(product, norm), g.Number(0))
}
