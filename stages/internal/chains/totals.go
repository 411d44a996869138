package chains

import (
	"iter"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

// totals sums the kept steps of a block.
type totals struct {
	chains []kernel.Totals
	// statistics sums each of the sampler's over all chains.
	statistics []samplers.Statistic
	steps      int

	// The chains are split into halves after the step halfway.
	halfway int
	// subtotals holds the sums at halfway and, if extendable, at each later step where a longer run may be split.
	subtotals  []subtotal
	extendable bool
	nextSplit  int

	// staggered is nil unless each lane begins and is split at steps of its own.
	staggered []laneSteps
}

// laneSteps are the steps after which a lane began and was split, or [unknown].
type laneSteps struct{ start, split int }

// A subtotal holds each chain's sums after some steps.
type subtotal struct {
	steps  int
	chains []sums
}

// sums holds Σ(x - origin) and Σ(x - origin)².
type sums struct{ values, squares *lanes.Mat }

// splitUnit is the spacing of the steps near n where chains may be split. They have two
// significant digits, so that a run can keep the sums for all longer ones.
func splitUnit(n int) int {
	unit := 1
	for n/unit >= 100 {
		unit *= 10
	}
	return unit
}

func newTotals(chains []samplers.Observation, kept int, extendable bool) *totals {
	halfway := kept/2 - kept/2%splitUnit(kept/2)
	t := &totals{halfway: halfway, nextSplit: halfway, extendable: extendable}
	for _, chain := range chains {
		t.chains = append(t.chains, kernel.NewTotals(chain.Variables))
	}
	for _, s := range chains[0].Statistics {
		t.statistics = append(t.statistics, samplers.Statistic{Name: s.Name, Values: lanes.NewVec(len(s.Values), 0)})
	}
	return t
}

// stagger leaves it to restart and split to say when each lane begins and is split.
func (t *totals) stagger() {
	t.halfway, t.nextSplit, t.subtotals = 0, unknown, []subtotal{t.subtotal()}
	t.staggered = slices.Repeat([]laneSteps{{unknown, unknown}}, t.chains[0].Origin.Width())
}

// restart clears a lane's sums, which from now on are about the chains' present states.
func (t *totals) restart(lane int, chains []samplers.Observation) {
	t.staggered[lane].start = t.steps
	for i, c := range t.chains {
		c.Record.SetColumn(lane, make([]float64, c.Record.Rows()))
		c.Origin.SetColumn(lane, chains[i].Variables.Column(nil, lane))
	}
	for _, sum := range t.statistics {
		sum.Values[lane] = 0
	}
}

func (t *totals) isSplit(lane int) bool { return t.staggered[lane].split != unknown }

// split ends the first half of a lane's chains.
func (t *totals) split(lane int) {
	t.staggered[lane].split = t.steps
	for i, c := range t.chains {
		t.subtotals[0].chains[i].values.SetColumn(lane, c.Sums.Column(nil, lane))
		t.subtotals[0].chains[i].squares.SetColumn(lane, c.Squares.Column(nil, lane))
	}
}

// lengths counts a lane's steps, and those of its first half, which are 0 unless both halves have some.
func (t *totals) lengths(lane int) (steps, half int) {
	if t.staggered == nil {
		return t.steps, t.halfway
	}
	own := t.staggered[lane]
	if own.split < t.steps {
		half = own.split - own.start
	}
	return max(t.steps-own.start, 0), half
}

func (t *totals) record(chains []samplers.Observation) {
	t.steps++
	for i := range chains {
		chain, c := &chains[i], &t.chains[i]
		if t.steps == 1 && t.staggered == nil {
			copy(c.Origin.Flat(), chain.Variables.Flat())
		}
		kernel.Accumulate(c.Record, chain.Variables, chain.Accepted, chain.Jump)
		for j, sum := range t.statistics {
			lanes.Add(sum.Values, sum.Values, chain.Statistics[j].Values)
		}
	}
	if t.steps == t.nextSplit || t.nextSplit == 0 {
		if t.subtotals = append(t.subtotals, t.subtotal()); t.extendable {
			t.nextSplit = t.steps + splitUnit(t.steps)
		}
	}
}

func (t *totals) subtotal() subtotal {
	s := subtotal{steps: t.steps}
	for _, c := range t.chains {
		s.chains = append(s.chains, sums{c.Sums.Clone(), c.Squares.Clone()})
	}
	return s
}

func (t *totals) Code(c *state.Coder) {
	c.Ints(&t.steps, &t.nextSplit)
	for _, chain := range t.chains {
		c.Values(chain.Record)
	}
	for _, sum := range t.statistics {
		c.Values(sum.Values)
	}
	for i := range t.staggered {
		c.Ints(&t.staggered[i].start, &t.staggered[i].split)
	}
	t.codeSubtotals(c, &t.subtotals)
	// The state may be that of a shorter run.
	t.nextSplit = max(t.nextSplit, t.halfway)
	t.subtotals = slices.DeleteFunc(t.subtotals, func(s subtotal) bool { return s.steps < t.halfway })
}

func (t *totals) codeSubtotals(c *state.Coder, list *[]subtotal) {
	state.List(c, list, func(s *subtotal, c *state.Coder) {
		if c.Restoring() {
			*s = t.subtotal()
		}
		c.Ints(&s.steps)
		for _, chain := range s.chains {
			c.Values(chain.values, chain.squares)
		}
	})
}

// summary pools the chains of one lane.
func (t *totals) summary(lane int) metrics.Summary {
	d := t.chains[0].Origin.Rows()
	s := metrics.Summary{Estimate: make([]float64, d), Variance: make([]float64, d)}
	steps, _ := t.lengths(lane)
	if steps == 0 {
		none := math.NaN()
		return metrics.Summary{Estimate: lanes.NewVec(d, none), Variance: lanes.NewVec(d, none), Acceptance: none, Jump: none}
	}
	for v := range d {
		var pooled stats.Moments
		for _, c := range t.chains {
			pooled.Merge(moments(steps, c.Origin.Row(v)[lane], c.Sums.Row(v)[lane], c.Squares.Row(v)[lane]))
		}
		s.Estimate[v], s.Variance[v] = pooled.Mean, pooled.Variance()
	}
	for _, c := range t.chains {
		s.Acceptance += c.Accepted[lane]
		s.Jump += c.Jump[lane]
	}
	moves := float64(steps * len(t.chains))
	s.Acceptance, s.Jump = s.Acceptance/moves, s.Jump/moves
	for _, sum := range t.statistics {
		s.Statistics = append(s.Statistics, setting.NamedValue[float64]{Name: sum.Name, Value: sum.Values[lane] / moves})
	}
	return s
}

func (t *totals) lowestAcceptance(lane int) float64 {
	lowest := slices.MinFunc(t.chains, func(a, b kernel.Totals) int { return int(a.Accepted[lane] - b.Accepted[lane]) })
	steps, _ := t.lengths(lane)
	return lowest.Accepted[lane] / float64(steps)
}

// splitRhat is the largest R-hat of any variable, with each half of a chain as a chain.
func (t *totals) splitRhat(lane int) float64 {
	largest := math.NaN()
	if _, half := t.lengths(lane); half == 0 {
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
	_, firstHalf := t.lengths(lane)
	for v := 0; v < parameters && firstHalf > 0; v++ {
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
		steps, half := t.lengths(lane)
		for i, c := range t.chains {
			origin := c.Origin.Row(v)[lane]
			sum, squares := sums{c.Sums, c.Squares}.at(v, lane)
			firstSum, firstSquares := t.subtotals[0].chains[i].at(v, lane)
			if !yield(moments(half, origin, firstSum, firstSquares)) ||
				!yield(moments(steps-half, origin, sum-firstSum, squares-firstSquares)) {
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
