package formula

import "github.com/roadrunner/roadrunner/forward/formula/internal/graph"

// mostWeights bounds the components of a mixture and the categories of a variable.
const mostWeights = 1000

// weights are the probabilities of some alternatives. Each may differ between rows.
type weights struct {
	values []value
	nodes  []*graph.Node
	faults []fault
}

func (c *compiler) limitWeights(v value, subject string) {
	if n := c.length(v); n > mostWeights {
		panic(c.mistakef(v.at, "%s are %d, past the limit of %d; list one for each alternative, as in [p, 1 - p]", subject, n, mostWeights))
	}
}

func (c *compiler) weights(v value, subject string) weights {
	c.limitWeights(v, subject)
	w := weights{values: c.items(v)}
	w.nodes = c.aligned(v.at, w.values...)
	total := c.g.Number(0)
	for i, node := range w.nodes {
		total = c.g.Add(total, node)
		f := c.within(w.values[i], nonNegative, subject)
		f.culprit = value{items: w.values, at: v.at}
		w.faults = append(w.faults, f)
	}
	w.faults = append(w.faults, c.summingToOne(total, v, subject))
	return w
}

// choose draws an alternative, from 0.
func (w weights) choose(r *random, row int) int {
	u := r.uniform()
	for k, node := range w.nodes {
		if u -= r.at(node, row); u < 0 {
			return k
		}
	}
	return len(w.nodes) - 1
}
