package graph

// adopt copies x and its ancestors from another graph, so that new nodes can share them. On the way,
// it makes combinations of long linear predictors and large triangles, and joins rows in runs. No bits change.
func (g *Graph) adopt(x *Node) *Node {
	readers := map[*Node]int{}
	for _, n := range ancestry(x) {
		for _, arg := range n.args {
			readers[arg]++
		}
	}
	return adoption{g, readers, map[*Node]*Node{}}.adoptAll(x)[0]
}

type adoption struct {
	*Graph
	readers map[*Node]int
	copies  map[*Node]*Node
}

func (a adoption) adoptAll(nodes ...*Node) []*Node {
	copies := make([]*Node, len(nodes))
	for i, n := range nodes {
		if a.copies[n] == nil {
			a.copies[n] = a.newCopy(n)
		}
		copies[i] = a.copies[n]
	}
	return copies
}

func (a adoption) newCopy(n *Node) *Node {
	switch base, coefficients, columns := a.linearTerms(n, a.readers); {
	case n.Level == Constant && n.Scalar():
		return a.Number(n.Values[0])
	case n.kind == leaf:
		return n
	case len(columns) >= fewestColumns:
		return a.combine(a.adoptAll(base)[0], a.concatenate(a.adoptAll(coefficients...)), columns)
	case n.kind == squares && len(n.args) == 2 && n.args[1].Level == Constant && n.args[0].Length >= tileSize:
		return a.squaresByColumns(a.adoptAll(n.args[0])[0], n.args[1].Values)
	case n.kind == stack:
		return a.concatenate(a.adoptAll(n.args...))
	}
	twin := *n
	if twin.args = a.adoptAll(n.args...); n.index != nil {
		twin.index = a.indexOf(n.index.rows)
	}
	return a.add(&twin)
}
