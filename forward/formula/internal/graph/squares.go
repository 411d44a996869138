package graph

import "slices"

// sumOfSquares returns weight·|Σ cⱼdⱼ|² for vectors of data dⱼ, or nil if going over the
// rows is as fast. Modified Gram-Schmidt gives dⱼ = qⱼ + Σ rᵢⱼqᵢ over i < j with
// orthogonal q, so the sum is Σ |qᵢ|²(cᵢ + Σ rᵢⱼcⱼ)² over j > i. Unlike the normal
// equations, this loses no digits to data that are collinear or far from 0.
//
// Terms whose coefficients differ between groups come first, and are taken out group by group.
func (g *Graph) sumOfSquares(weight *Node, terms []term, rows int) *Node {
	grouped := g.crossed(slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.coefficient.Scalar() }), rows)
	common := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return !t.coefficient.Scalar() })
	if len(common) == 0 {
		common = []term{{g.Number(0), g.Number(0)}}
	}
	if terms = slices.Concat(grouped, common); !factorable(terms, grouped, rows) {
		return nil
	}
	var coefficients []*Node
	for i, t := range common {
		c, sign := g.unsigned(t.coefficient)
		coefficients, terms[len(grouped)+i] = append(coefficients, c), term{c, g.Mul(sign, t.basis)}
	}
	// The kernel takes the last of the grouped terms with the common ones.
	total, last := g.Number(0), []*Node(nil)
	for i := range grouped {
		head, norms, projections := g.orthogonaliseByGroup(terms[i], terms[i+1:])
		if norms = g.Mul(weight, norms); i == len(grouped)-1 {
			last = []*Node{head, g.interleave(append([]*Node{norms}, projections...))}
			break
		}
		for j, r := range projections {
			head = g.Add(head, g.Mul(r, perGroup(terms[i+1+j].coefficient)))
		}
		total = g.Add(total, g.dot(g.Mul(norms, head), head, norms.Length))
	}
	args := append([]*Node{g.Join(coefficients...), g.triangle(weight, terms[len(grouped):], rows)}, last...)
	return g.Add(total, g.add(&Node{kind: squares, args: args, Length: 1, Bounds: weight.Bounds.times(nonNegative)}))
}

// perGroup returns a coefficient's value in each group, or in all.
func perGroup(coefficient *Node) *Node {
	if coefficient.Scalar() {
		return coefficient
	}
	return coefficient.args[0]
}

// interleave returns the first row of each constant, then the second, and so on.
func (g *Graph) interleave(columns []*Node) *Node {
	var table []float64
	for row := range Longest(columns...) {
		for _, column := range columns {
			table = append(table, column.At(row))
		}
	}
	return g.Vector(table)
}

// unsigned splits a minus off a coefficient. On the basis, it costs a run nothing.
func (g *Graph) unsigned(coefficient *Node) (rest, sign *Node) {
	if coefficient.op == opMul && coefficient.args[0].Is(-1) {
		return coefficient.args[1], coefficient.args[0]
	}
	return coefficient, g.Number(1)
}

// triangle makes the bases orthogonal, and returns each weight·|qᵢ|² followed by its rᵢⱼ.
func (g *Graph) triangle(weight *Node, terms []term, rows int) *Node {
	var entries []*Node
	for i := range terms {
		q := terms[i].basis
		norm := g.dot(q, q, rows)
		entries = append(entries, g.Mul(weight, norm))
		for j := i + 1; j < len(terms); j++ {
			r := g.projection(g.dot(q, terms[j].basis, rows), norm)
			terms[j].basis, entries = g.Apply(opMulAdd, g.Neg(r), q, terms[j].basis), append(entries, r)
		}
	}
	return g.Join(entries...)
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

// orthogonaliseByGroup makes the later bases orthogonal to that of t within each group. It
// returns, for each group, t's coefficient, |q|², and the r of each later term.
func (g *Graph) orthogonaliseByGroup(t term, later []term) (head, norms *Node, projections []*Node) {
	head, sign := g.unsigned(perGroup(t.coefficient))
	q, by := g.Mul(sign, t.basis), groupingOf(t.coefficient)
	norms = g.groupSums(g.Mul(q, q), by)
	for j, u := range later {
		r := g.projection(g.groupSums(g.Mul(q, u.basis), by), norms)
		later[j].basis, projections = g.Apply(opMulAdd, g.selectRows(g.Neg(r), by.index), q, u.basis), append(projections, r)
	}
	return head, norms, projections
}

// projection is product/norm, and 0 for a vector of which nothing is left.
func (g *Graph) projection(product, norm *Node) *Node {
	return g.Either(norm, g.Div(product, norm), g.Number(0))
}
