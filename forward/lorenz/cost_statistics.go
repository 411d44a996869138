package lorenz

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// The cost statistics is J = (S - S(θ))ᵀ C⁻¹ (S - S(θ)), with C the covariance of
// S over the simulation's windows.

// startCount is about how many states an evaluation draws its start from. One fixed
// start would shift the posterior; so many leave a fiftieth of that shift.
const startCount = 2500

func gatherStatistics(t *Target, windows Windows) (*ObservedStatistics, error) {
	e, spread := &ObservedStatistics{}, newScatter(len(t.chosen))
	states, stride := 0, max(t.windows*(1+t.reference.Samples())/startCount, 1)
	observed, err := t.observe(windows, func(slow Trajectory) {
		spread.add(t.choose(slow[:1+t.samples].Statistics(), nil))
		for _, state := range slow {
			if states++; states%stride == 0 {
				e.Starts = append(e.Starts, slices.Clone(state))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if e.Observed = [][]float64{spread.mean}; observed != nil {
		e.Observed[0] = t.choose(observed.Statistics(), nil)
	}
	whitening, rank := spread.whitening()
	if rank < len(t.chosen) {
		return nil, fmt.Errorf("the covariance of the statistics is singular: over the %d windows, the %s does not vary apart from the statistics before it; "+
			"leave it out of \"statistics\", or simulate a forcing that keeps the model in motion", t.windows, StatisticNames[t.chosen[rank]])
	}
	e.Whitening = whitening
	return e, nil
}

// choose appends the chosen statistics to dst.
func (t *Target) choose(all Statistics, dst []float64) []float64 {
	for _, i := range t.chosen {
		dst = append(dst, all[i])
	}
	return dst
}

func compareStatistics(t *Target, g *integrator) comparison {
	e, m := t.ObservedStatistics, newMoments(g.layout, g.K)
	u := lanes.NewMat(1, g.Count)
	observed, misses := lanes.Repeat(e.Observed[0], g.Count), lanes.NewMat(len(t.chosen), g.Count)
	return func(dst lanes.Vec) {
		g.starts.Uniforms(u)
		for replicate, share := range u.Flat() {
			g.put(g.slow, replicate, e.Starts[int(share*float64(len(e.Starts)))])
		}
		m.reset()
		for range t.samples {
			g.advance(t.steps)
			m.add(g.slow)
		}
		for replicate := range g.Count {
			var room Statistics
			misses.SetColumn(replicate, t.choose(m.statistics(replicate), room[:0]))
		}
		lanes.Sub(misses.Flat(), misses.Flat(), observed.Flat())
		kernel.WhitenedSquare(dst, misses, e.Whitening)
	}
}
