package chains

import (
	"iter"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// totals sums the kept steps of a block.
type totals struct {
	chains []chainTotals
	// steps counts the steps so far, and halfway those in the first half of all.
	steps, halfway int
}

type chainTotals struct {
	kernel.Totals
	firstHalf sums
}

// sums holds Σ(x - origin) and Σ(x - origin)².
type sums struct{ values, squares *lanes.Mat }

func (c *chainTotals) all() sums { return sums{c.Sums, c.Squares} }

func (t *totals) record(chains []samplers.Observation) {
	if t.steps++; t.steps == 1 {
		for _, chain := range chains {
			t.chains = append(t.chains, chainTotals{Totals: kernel.NewTotals(chain.Variables)})
		}
	}
	for i := range chains {
		chain, c := &chains[i], &t.chains[i]
		kernel.Accumulate(c.Record, chain.Variables, chain.Accepted, chain.Jump)
		if t.steps == t.halfway {
			c.firstHalf = sums{c.Sums.Clone(), c.Squares.Clone()}
		}
	}
}

// summary pools the chains of one lane.
func (t *totals) summary(lane int) metrics.Summary {
	d := t.chains[0].Origin.Rows()
	s := metrics.Summary{Estimate: make([]float64, d), Variance: make([]float64, d)}
	for v := range d {
		var pooled stats.Moments
		for _, c := range t.chains {
			sum, squares := c.all().at(v, lane)
			pooled.Merge(moments(t.steps, c.Origin.Row(v)[lane], sum, squares))
		}
		s.Estimate[v], s.Variance[v] = pooled.Mean, pooled.Variance()
	}
	for _, c := range t.chains {
		s.Acceptance += c.Accepted[lane]
		s.Jump += c.Jump[lane]
	}
	moves := float64(t.steps * len(t.chains))
	s.Acceptance, s.Jump = s.Acceptance/moves, s.Jump/moves
	return s
}

func (t *totals) lowestAcceptance(lane int) float64 {
	lowest := slices.MinFunc(t.chains, func(a, b chainTotals) int { return int(a.Accepted[lane] - b.Accepted[lane]) })
	return lowest.Accepted[lane] / float64(t.steps)
}

// splitRhat is the largest R-hat of any variable, with each half of a chain as a chain.
func (t *totals) splitRhat(lane int) float64 {
	largest := math.NaN()
	if t.halfway == 0 {
		return largest
	}
	for v := range t.chains[0].Origin.Rows() {
		var halves stats.Groups
		for half := range t.halves(v, lane) {
			halves.Add(half)
		}
		if rhat := halves.Rhat(); rhat > largest || math.IsNaN(largest) {
			largest = rhat
		}
	}
	return largest
}

// spreadRatio is the largest ratio of a parameter's variances in two halves that moved.
// R-hat misses tails so heavy that a few draws make up the variance, and with it the mean.
func (t *totals) spreadRatio(lane, parameters int) (largest float64) {
	for v := 0; v < parameters && t.halfway > 0; v++ {
		least, most := math.Inf(1), 0.0
		for half := range t.halves(v, lane) {
			if variance := half.Variance(); variance > 0 {
				least, most = min(least, variance), max(most, variance)
			}
		}
		largest = max(largest, most/least)
	}
	return largest
}

// halves yields the moments of a variable in each half of each chain.
func (t *totals) halves(v, lane int) iter.Seq[stats.Moments] {
	return func(yield func(stats.Moments) bool) {
		for _, c := range t.chains {
			origin := c.Origin.Row(v)[lane]
			sum, squares := c.all().at(v, lane)
			firstSum, firstSquares := c.firstHalf.at(v, lane)
			if !yield(moments(t.halfway, origin, firstSum, firstSquares)) ||
				!yield(moments(t.steps-t.halfway, origin, sum-firstSum, squares-firstSquares)) {
				return
			}
		}
	}
}

func (s sums) at(variable, lane int) (sum, squares float64) {
	return s.values.Row(variable)[lane], s.squares.Row(variable)[lane]
}

// moments describes n values by their sums about origin.
func moments(n int, origin, sum, squares float64) stats.Moments {
	shift := sum / float64(n)
	// Rounding must not make the scatter negative.
	scatter := max(squares-float64(shift*sum), 0)
	return stats.Moments{Count: float64(n), Mean: origin + shift, Scatter: scatter}
}
