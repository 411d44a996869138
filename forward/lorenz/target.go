package lorenz

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A Target is the posterior exp(-J/2) of a closure, on the box of its prior.
type Target struct {
	Closure
	// ObservedStatistics are what [Target.Gather] returned. While they are nil the density is
	// the prior's, which is all that the checks before a run can have.
	ObservedStatistics *ObservedStatistics

	reference Simulation
	windows   int
	space     *forward.Space
	model     equations
	// A window has so many samples, each of so many steps.
	samples, steps int
	// chosen lists the statistics that the cost compares.
	chosen   []int
	fromFile Trajectory
}

// ObservedStatistics are what a cost takes from the simulation and the observation.
type ObservedStatistics struct {
	// Starts holds the states that an evaluation may start from.
	Starts [][]float64
	// Observed holds the chosen statistics as its one row, or the window's samples.
	Observed [][]float64
	// Whitening is W, with WᵀW the inverse of the covariance that the cost divides by.
	Whitening []float64
}

// A cost is one way to compare the reduced model with the observation.
type cost struct {
	// gather reads the simulation's windows, in order.
	gather func(t *Target, windows Windows) (*ObservedStatistics, error)
	// open returns the comparison for the replicates that g steps.
	open func(t *Target, g *integrator) comparison
}

// A comparison runs the model through a window, and puts each replicate's J in dst.
type comparison func(dst lanes.Vec)

var costs = map[string]cost{
	"statistics": {gatherStatistics, compareStatistics},
	"pointwise":  {gatherPointwise, comparePointwise},
	"misfit":     {gatherMisfit, compareMisfit},
}

// Windows passes each window of a simulation to use, in order.
type Windows func(use func(replicate int, slow Trajectory)) error

// Gather sums up the simulation and the observation. It fails if the model's step is too long for them.
func (t *Target) Gather(windows Windows) (*ObservedStatistics, error) {
	var trial trial
	observed, err := costs[t.Cost].gather(t, trial.watch(windows))
	if err != nil {
		return nil, err
	}
	return observed, trial.run(t)
}

// observe is windows, and also returns the observed window unless that is their mean.
func (t *Target) observe(windows Windows, use func(slow Trajectory)) (Trajectory, error) {
	observed := t.fromFile
	err := windows(func(replicate int, slow Trajectory) {
		if t.Observed == "window" && replicate == t.Replicate {
			observed = slow
		}
		use(slow)
	})
	return observed[:min(len(observed), 1+t.samples)], err
}

// Variables implements [forward.Target].
func (t *Target) Variables() []string { return t.space.Names() }

// Space implements [forward.Bounded].
func (t *Target) Space() *forward.Space { return t.space }

// Traits implements [forward.Described]. The cost statistics draws its start at random, so it is always noisy.
func (t *Target) Traits() forward.Traits {
	return forward.Traits{Seconds: t.model.seconds(float64(t.samples) * float64(t.steps)), Noisy: t.Noise > 0 || t.Cost == "statistics"}
}

// Open implements [forward.Target].
func (t *Target) Open(replicates lanes.Replicates) (forward.Density, error) {
	d := &density{}
	if t.ObservedStatistics == nil {
		return d, nil
	}
	for l := range t.model.tiles(replicates.OfChains()) {
		g := newIntegrator(t.model, l, "model noise")
		d.tiles = append(d.tiles, tile{g, costs[t.Cost].open(t, g), l.First - replicates.First})
	}
	return d, nil
}

type density struct {
	tiles []tile
	theta []float64
}

// A tile evaluates the lanes of a block from the given one on.
type tile struct {
	*integrator
	compare comparison
	lane    int
}

// Code saves the noise, which is all that one evaluation leaves to the next.
func (d *density) Code(c *state.Coder) {
	for _, t := range d.tiles {
		c.Values(t.noise, t.starts)
	}
}

func (d *density) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	clear(dst)
	for _, t := range d.tiles {
		for replicate := range t.Count {
			d.theta = x.Column(d.theta[:0], t.lane+replicate)
			t.setClosure(replicate, d.theta)
		}
		t.compare(dst[t.lane:][:t.Count])
	}
	for lane, cost := range dst {
		// A trajectory that blows up is a plain rejection, and no fault to report.
		if dst[lane] = -cost / 2; math.IsNaN(cost) {
			dst[lane] = math.Inf(-1)
		}
	}
	return nil
}
