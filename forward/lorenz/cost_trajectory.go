package lorenz

import (
	"errors"
	"fmt"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// The costs pointwise and misfit start the model where the observation starts,
// and weigh the error r(t) of each sample by the simulation's climate.

// gatherClimate passes every simulated state to add, and returns the observation as its statistics.
func (t *Target) gatherClimate(windows Windows, add func(state []float64)) (*ObservedStatistics, error) {
	observed, err := t.observe(windows, func(slow Trajectory) {
		for _, state := range slow {
			add(state)
		}
	})
	if err != nil {
		return nil, err
	}
	return &ObservedStatistics{Starts: observed[:1], Observed: observed[1:]}, nil
}

// follower returns a function that runs the model along the observation, and calls
// weigh at each sample, once errors holds r(t).
func (t *Target) follower(g *integrator, errors *lanes.Mat) func(weigh func()) {
	ring := make([]float64, g.K)
	return func(weigh func()) {
		for replicate := range g.Count {
			g.put(g.slow, replicate, t.ObservedStatistics.Starts[0])
		}
		for _, observed := range t.ObservedStatistics.Observed {
			g.advance(t.steps)
			for replicate := range g.Count {
				g.get(ring, g.slow, replicate)
				lanes.Sub(ring, ring, observed)
				errors.SetColumn(replicate, ring)
			}
			weigh()
		}
	}
}

// The cost pointwise is the mean over t of r(t)ᵀ Σ⁻¹ r(t), with Σ the covariance of X.

func gatherPointwise(t *Target, windows Windows) (*ObservedStatistics, error) {
	climate := newScatter(t.model.K)
	e, err := t.gatherClimate(windows, climate.add)
	if err != nil {
		return nil, err
	}
	whitening, rank := climate.whitening()
	if rank < t.model.K {
		return nil, fmt.Errorf("the covariance of the %d variables over the %.0f simulated states is singular; simulate more or longer windows, with a forcing that makes the model chaotic", t.model.K, climate.count)
	}
	e.Whitening = whitening
	return e, nil
}

func comparePointwise(t *Target, g *integrator) comparison {
	r, distance := lanes.NewMat(g.K, g.Count), lanes.NewVec(g.Count, 0)
	follow := t.follower(g, r)
	return func(dst lanes.Vec) {
		follow(func() {
			kernel.WhitenedSquare(distance, r, t.ObservedStatistics.Whitening)
			lanes.Add(dst, dst, distance)
		})
		lanes.Affine(dst, dst, 1/float64(t.samples), 0)
	}
}

// The cost misfit is Σₜ Σₖ rₖ(t)²/σ², plus the squared error of the global output
// over its variance. That output is the ring's mean at the end of the window. The
// model is the same at all times and sites, so they share one variance σ². The
// whitening holds 1/σ, then the same for the global output.

func gatherMisfit(t *Target, windows Windows) (*ObservedStatistics, error) {
	local, global := newScatter(1), newScatter(1)
	e, err := t.gatherClimate(windows, func(state []float64) {
		for k := range state {
			local.add(state[k : k+1])
		}
		global.add([]float64{sum(state)})
	})
	if err != nil {
		return nil, err
	}
	for _, s := range []*scatter{local, global} {
		whitening, rank := s.whitening()
		if rank == 0 {
			return nil, errors.New("the simulation does not vary, so the misfit has no variance to divide by; simulate a forcing that keeps the model in motion")
		}
		e.Whitening = append(e.Whitening, whitening...)
	}
	return e, nil
}

func compareMisfit(t *Target, g *integrator) comparison {
	r, total := lanes.NewMat(g.K, g.Count), lanes.NewMat(1, g.Count)
	follow, local, global := t.follower(g, r), t.ObservedStatistics.Whitening[0], t.ObservedStatistics.Whitening[1:]
	return func(dst lanes.Vec) {
		follow(func() { kernel.AddProducts(dst, r, r) })
		lanes.Affine(dst, dst, local*local, 0)
		kernel.AddRows(total.Flat(), r)
		kernel.WhitenedSquare(total.Flat(), total, global)
		lanes.Add(dst, dst, total.Flat())
	}
}
