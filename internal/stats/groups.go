package stats

import "math"

// Groups compares runs of values, such as chains, that are about equally long.
type Groups struct{ counts, means, variances Moments }

// Add takes in one group.
func (g *Groups) Add(group Moments) {
	g.counts.Add(group.Count)
	g.means.Add(group.Mean)
	g.variances.Add(group.Variance())
}

// Rhat is Gelman and Rubin's potential scale reduction, √((n-1)/n + B/(nW)).
// It is infinite for constant groups that differ, and NaN for those that do not.
func (g Groups) Rhat() float64 {
	n := g.counts.Mean
	return math.Sqrt((n-1)/n + g.means.Variance()/g.variances.Mean)
}
