package samplers

import (
	"errors"

	"github.com/roadrunner/roadrunner/state"
)

// A Run takes a block through the phases of one algorithm:
//
//  1. [Start] asks the algorithm for its sampler. If that needs no warm-up, the run is ready.
//  2. [Run.Search] looks for the modes, which give a first guess of the target.
//  3. For the first half of the burn-in, [Run.Advance] steps a pilot, which improves the guess.
//  4. From then on it steps the sampler, which the algorithm starts afresh from the last guess.
type Run struct {
	*Block
	// Sampler is the algorithm's own. While there is a pilot, it waits as it started from the latest guess.
	Sampler Sampler

	algorithm Algorithm
	// warmUp is nil if the algorithm asked for none.
	warmUp *warmUp
}

// Start checks the algorithm's settings, and returns its run on the block. Call Search next.
func Start(a Algorithm, b *Block) (*Run, error) {
	r := &Run{Block: b, algorithm: a}
	err := r.startSampler()
	if request, asked := errors.AsType[*warmUpRequest](err); asked {
		b.Unconstrain()
		r.warmUp, err = &warmUp{warmUpRequest: *request}, nil
	}
	return r, err
}

func (r *Run) startSampler() (err error) {
	if r.Sampler, err = r.algorithm.Start(r.Block); err == nil {
		r.observer.attach(r.Block, r.Sampler)
	}
	return err
}

// Search makes the search for modes, if the algorithm asked for a warm-up. Each lane may take about so many
// evaluations. With none it only builds the sampler, as a check of settings or a restored run needs.
// The journal may be nil.
func (r *Run) Search(evaluations int, journal Journal) error {
	if r.warmUp == nil {
		return nil
	}
	r.journal = journal
	r.warmUp.search(r.Block, evaluations)
	if r.journal = nil; r.err != nil {
		return r.err
	}
	r.warmUp.startPilot(r.Block, pilotRounds)
	return r.startSampler()
}

// WarmsUp reports whether the algorithm asked for a warm-up.
func (r *Run) WarmsUp() bool { return r.warmUp != nil }

// Advance makes one iteration.
func (r *Run) Advance() error {
	if r.warmUp == nil || r.warmUp.pilot == nil {
		return r.Block.Advance(r.Sampler)
	}
	if err := r.Block.Advance(r.warmUp.pilot); err != nil || !r.warmUp.endRound(r.Block) {
		return err
	}
	return r.startSampler()
}

// Resumable reports whether the run can be saved: its sampler and its target must both allow it.
func (r *Run) Resumable() bool {
	_, sampler := r.Sampler.(state.Value)
	_, density := r.Target.Density().(state.Value)
	return sampler && (density || r.traits.Stateless)
}

// Code implements [state.Value] for a run that is resumable and has made its search.
func (r *Run) Code(c *state.Coder) {
	c.Values(r.Block)
	if r.warmUp != nil {
		r.warmUp.code(c, r.Block)
		if c.Restoring() {
			// What the sampler takes from its guess and never changes need not be in its own state.
			r.Fail(r.startSampler())
		}
	}
	c.Values(r.Sampler.(state.Value))
}
