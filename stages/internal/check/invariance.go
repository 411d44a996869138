package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

const (
	// The test runs about so many chains, in leastReplicates or more.
	testedChains, leastReplicates = 1024, 256
	// A frozen sampler settles for so many steps, and is then measured at every spacing-th of as many again as measured says.
	settling, measured, spacing = 300, 1200, 4
	// A bias of doubt standard errors calls for another trial, in which the sampler settles for patience times as long.
	doubt, patience = 3.5, 10
	// zLimit is the number of standard errors that an unbiased average passes in all but about one trial in a million.
	zLimit = 5
	// leastTravel is how far chains must get while they are measured, as a share of the variance.
	leastTravel = 0.1
)

// scales are tried in turn, for a sampler that is tuned to far smaller or larger targets.
var scales = []float64{1, 0x1p-5, 0x1p5, 0x1p-10, 0x1p10, 0x1p-15}

// Invariance starts chains at exact draws, lets the sampler adapt, and freezes it. If its moves leave the target
// invariant, the averages along its chains are then the target's, and the replicates give their standard errors.
// Adaptation may have led the chains astray, but that wears off, so only a bias that lasts is a failure.
func (s Subject) Invariance(ctx context.Context) Result {
	return guarded(func() (Result, error) {
		for _, scale := range scales {
			t, err := s.trial(ctx, scale, settling)
			if err == nil && t.travel < leastTravel {
				continue
			}
			if err == nil && !(t.worst().z() < doubt) {
				t, err = s.trial(ctx, scale, patience*settling)
			}
			if err != nil {
				return Result{}, err
			}
			return t.result(), nil
		}
		return Result{true, "its chains hardly move on a target of any size, so nothing can be told; see that it accepts some proposals"}, nil
	})
}

// A statistic is a function of a point, with its expectation under the target.
type statistic struct {
	name     string
	of       func(x []float64) float64
	expected float64
	// averages holds that of each replicate.
	averages []float64
}

// z is the bias in standard errors.
func (s *statistic) z() float64 {
	estimate := stats.Average(s.averages)
	return math.Abs(estimate.Mean-s.expected) / estimate.MCSE
}

// statisticsOf returns the mean, the variance and a probability of the first two variables and the last.
func statisticsOf(target forward.Target) (all []*statistic) {
	names := target.Variables()
	means, variances := target.(forward.Truth).Moments()
	for _, v := range slices.Compact([]int{0, min(1, len(names)-1), len(names) - 1}) {
		mean, name := means[v], names[v]
		all = append(all,
			&statistic{name: "the mean of " + name, expected: mean, of: func(x []float64) float64 { return x[v] }},
			&statistic{name: "the variance of " + name, expected: variances[v], of: func(x []float64) float64 { return (x[v] - mean) * (x[v] - mean) }},
			&statistic{name: "the share of " + name + " below 0", expected: target.(forward.Cumulative).MarginalCDF(v, 0), of: func(x []float64) float64 {
				return float64(math.Float64bits(x[v]) >> 63)
			}},
		)
	}
	return all
}

// A trial is what was measured of a frozen sampler.
type trial struct {
	statistics []*statistic
	// travel is the mean squared distance that a chain's first variable moved, over its variance.
	travel float64
}

// frozen is a sampler that does not adapt.
type frozen struct{ samplers.Sampler }

func (frozen) Adapt(*samplers.Block) {}

func (s Subject) trial(ctx context.Context, scale float64, settle int) (t trial, err error) {
	target, width := s.lopsided(scale), samplers.Width(s.Dimension)
	t.statistics = statisticsOf(target)
	_, variances := target.(forward.Truth).Moments()
	var travels []float64
	for first := 0; first < max(testedChains/s.Chains, leastReplicates); first += width {
		run, err := s.start(target, lanes.Replicates{Case: fmt.Sprint("settling for ", settle), First: first, Count: width})
		if err != nil {
			return t, err
		}
		step := func() error { return run.Block.Advance(frozen{run.Sampler}) }
		if err := cmp.Or(repeat(ctx, adapting, run.Advance), repeat(ctx, settle, step)); err != nil {
			return t, err
		}
		before := slices.Clone(run.Observe()[0].Variables.Row(0))
		if err := t.measure(ctx, run.Block, step); err != nil {
			return t, err
		}
		for lane, x := range run.Observe()[0].Variables.Row(0) {
			travels = append(travels, (x-before[lane])*(x-before[lane])/variances[0])
		}
	}
	t.travel = stats.Average(travels).Mean
	return t, nil
}

// measure adds the averages of a block's replicates.
func (t trial) measure(ctx context.Context, b *samplers.Block, step func() error) error {
	sums, x := b.Mat(len(t.statistics)), []float64(nil)
	err := repeat(ctx, measured/spacing, func() error {
		err := repeat(ctx, spacing, step)
		for _, chain := range b.Observe() {
			for lane := range b.Width {
				x = chain.Variables.Column(x[:0], lane)
				for i, s := range t.statistics {
					sums.Row(i)[lane] += s.of(x)
				}
			}
		}
		return err
	})
	for i, s := range t.statistics {
		for _, sum := range sums.Row(i) {
			s.averages = append(s.averages, sum/float64(measured/spacing*len(b.Chains)))
		}
	}
	return err
}

// worst returns the statistic with the largest bias, or one that is undefined.
func (t trial) worst() *statistic {
	return slices.MinFunc(t.statistics, func(a, b *statistic) int { return cmp.Compare(-a.z(), -b.z()) })
}

func (t trial) result() Result {
	worst := t.worst()
	if worst.z() < zLimit {
		return Result{false, fmt.Sprintf("%d averages lie within %.1f standard errors of the truth", len(t.statistics), worst.z())}
	}
	estimate := stats.Average(worst.averages)
	return Result{true, fmt.Sprintf("%s is %.4g ± %.2g, where the truth is %.4g; look for a missing Hastings term or Jacobian, or for a Move that adapts",
		worst.name, estimate.Mean, estimate.MCSE, worst.expected)}
}
