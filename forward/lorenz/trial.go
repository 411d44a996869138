package lorenz

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A trial finds out whether the reduced model's step suits the simulated climate. A blow-up
// is a rejection, so too long a step would push the posterior towards closures that calm the model.
type trial struct {
	starts [][]float64
	// sum and squares are ΣX and ΣX² over all the simulated states.
	sum, squares float64
}

// trialRuns is the number of windows that a trial runs the model through.
const trialRuns = 16

// watch returns the same windows, of which the trial takes note as they pass.
func (r *trial) watch(windows Windows) Windows {
	return func(use func(int, Trajectory)) error {
		return windows(func(replicate int, slow Trajectory) {
			if len(r.starts) < trialRuns {
				r.starts = append(r.starts, slices.Clone(slow[0]))
			}
			for _, state := range slow {
				r.sum, r.squares = r.sum+sum(state), r.squares+lanes.Dot(state, state)
			}
			use(replicate, slow)
		})
	}
}

// run gives the model the closure θ₁X that keeps the simulation's energy. Advection
// conserves energy, so that is where G·ΣX = (d + θ₁)·ΣX².
func (r *trial) run(t *Target) error {
	model := t.model
	model.theta = []float64{0, max(model.Forcing*r.sum/r.squares-model.Damping, 0)}
	ring := make([]float64, model.K)
	for l := range model.tiles(lanes.Replicates{Count: trialRuns}) {
		g := newIntegrator(model, l, "trial noise")
		for replicate := range l.Count {
			g.put(g.slow, replicate, r.starts[(l.First+replicate)%len(r.starts)])
		}
		g.advance(t.samples * t.steps)
		for replicate := range l.Count {
			if g.get(ring, g.slow, replicate); hasBlownUp(ring) {
				return fmt.Errorf("the reduced model blew up from a simulated state, at the step size dt = %g and the noise %g; give lorenz96_closure a smaller dt", model.Dt, model.Noise)
			}
		}
	}
	return nil
}
