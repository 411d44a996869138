package graph

// Sum returns the sum of so many rows of x. Sums of data are taken out of it, so
// a density with sufficient statistics costs nothing for each row.
func (g *Graph) Sum(x *Node, rows int) *Node {
	total := g.Number(0)
	var rest []term
	for _, t := range g.expand(x) {
		if sum := g.shortSum(t, rows); sum != nil {
			total = g.Add(total, sum)
		} else {
			rest = append(rest, t)
		}
	}
	switch {
	case len(rest) == 0:
		return total
	case len(rest) == 1 && rest[0].coefficient.Scalar():
		return g.Add(total, g.Mul(rest[0].coefficient, g.longSum(rest[0].basis)))
	}
	// One pass over the rows projections what the terms have in common.
	combined := g.Number(0)
	for _, t := range rest {
		combined = g.Add(combined, g.Mul(t.coefficient, t.basis))
	}
	return g.Add(total, g.longSum(combined))
}

// shortSum returns the sum of a term if a run need not go over its rows, or else nil.
func (g *Graph) shortSum(t term, rows int) *Node {
	var sum *Node
	switch x, by := t.basis, groupingOf(t.coefficient); {
	case by != grouping{} && x.Level == Constant:
		return g.Sum(g.Mul(g.groupSums(x, by), t.coefficient.args[0]), by.groups)
	case by != grouping{}:
	case x.Scalar():
		sum = g.Mul(g.Number(float64(rows)), x)
	case x.Level < PerRun:
		sum = g.longSum(x)
	case x.op == opMulNoNaN && x.args[0].Scalar():
		sum = g.MulNoNaN(x.args[0], g.Sum(x.args[1], rows))
	case x.op == opMulNoNaN && x.args[1].Scalar():
		sum = g.MulNoNaN(g.Sum(x.args[0], rows), x.args[1])
	case x.op == opMul && x.args[0] == x.args[1]:
		weight := g.Number(1)
		if c := t.coefficient; scaled(c) && c.args[0].Level == Constant {
			weight, t.coefficient = c.args[0], c.args[1]
		}
		sum = g.sumOfSquares(weight, g.expand(x.args[0]), rows)
	}
	if sum == nil {
		return nil
	}
	return g.Mul(t.coefficient, sum)
}

// groupSums returns the sum of a constant over the rows of each group.
func (g *Graph) groupSums(x *Node, by grouping) *Node {
	sums := make([]float64, by.groups)
	for row, group := range by.index.rows {
		sums[group] += x.At(row)
	}
	return g.Vector(sums)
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

// MaxRow returns the largest row of x.
func (g *Graph) MaxRow(x *Node) *Node {
	return g.add(&Node{kind: maxRow, args: []*Node{x}, count: x.Length, Length: 1, Bounds: x.Bounds})
}
