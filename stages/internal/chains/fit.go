package chains

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// A Fit says that the runner picks the method, and that each chain searches and adapts on its own.
//
// An automatic fit makes attempts of growing effort until one has converged. All have the same
// number of iterations, so that the tables have one shape; effort adds steps to each iteration.
type Fit struct {
	Automatic bool `json:"automatic,omitempty"`
	Efforts
	// Gradient is set if the fit begins with gradients. Its own efforts are then those of any attempts without them.
	Gradient *Efforts `json:"gradient,omitempty"`
}

// Efforts are those of the attempts of one method, from First to Last. Up to Independent, dependent draws are
// a reason for another, and up to Precise so is a standard deviation that is not yet known well enough.
type Efforts struct {
	First       int `json:"first_effort,omitempty"`
	Independent int `json:"independent_effort,omitempty"`
	Precise     int `json:"precise_effort,omitempty"`
	Last        int `json:"last_effort,omitempty"`
}

// An Attempt is one run of a replicate's chains. Any but those of an automatic fit is the zero value.
type Attempt struct {
	Effort   int
	Gradient bool
	samplers.Auto
	// otherYield is that of the last attempt by the other method, or 0 if there was none.
	otherYield float64
}

// Algorithm returns what moves the attempt's chains.
func (a Attempt) Algorithm() samplers.Algorithm {
	if a.Gradient {
		return &samplers.AutoGradient{Retries: a.Effort, Known: a.Known}
	}
	return &a.Auto
}

// Stride is the number of steps in an iteration.
func (a Attempt) Stride() int { return 1 << (2 * a.Effort) }

// SearchFactor multiplies the evaluations of the search.
func (a Attempt) SearchFactor() int { return []int{1, 3, 9, 27}[min(a.Effort, 3)] }

// Attempt returns the fit's attempt of this effort, as yet without what the earlier ones found.
func (f Fit) Attempt(effort int, gradient bool) Attempt {
	return Attempt{Effort: effort, Gradient: gradient, Auto: samplers.Auto{Retries: effort - f.First}}
}

// FirstAttempt returns the one that the fit begins with.
func (f Fit) FirstAttempt() Attempt {
	if f.Gradient != nil {
		return f.Attempt(0, true)
	}
	return f.Attempt(f.First, false)
}

// Lanes addresses the lanes of a block for the replicates. In a fit, each of their chains has one.
func (s Shard) Lanes(r Range) lanes.Replicates {
	if s.Fit == nil {
		return s.Target.Replicates(r)
	}
	chains := len(s.Starts)
	block := s.Target.Replicates(Range{r.First * chains, r.Count * chains})
	block.Chains = chains
	return block
}

// runAttempts writes all the outputs of the replicates, or none and returns a [*failure].
func (w *worker) runAttempts(ctx context.Context, replicates Range) error {
	fit := *cmp.Or(w.Fit, &Fit{})
	b := &block{worker: w, replicates: replicates, Attempt: fit.FirstAttempt()}
	for {
		w.reporter.follow(b)
		err := b.run(ctx)
		// A fit that is small enough to do without gradients has a last effort for that.
		if err == nil && fit.Automatic && (!b.Gradient || fit.Last > 0 && !b.outcomes[0].Posterior.converged()) {
			err = b.checkTails()
		}
		if err == nil && fit.Automatic && fit.effortsOf(b.Attempt).retries(b.Effort, len(w.Starts)*w.Kept(), b.outcomes[0].Posterior) {
			b = b.next(fit)
			continue
		}
		if err == nil {
			err = b.write()
		}
		b.close()
		return err
	}
}

// checkTails follows the tails of the parameters that have done worst, in case they are endless, and fails at a funnel's endless neck. It costs d².
func (b *block) checkTails() error {
	if b.FlatNeck(0) {
		return b.failed(errors.New(flatNeck))
	}
	p := b.outcomes[0].Posterior
	for _, variables := range [][]int{p.worstFirst(), p.imprecise()} {
		for _, v := range variables[:min(len(variables), namedVariables)] {
			if err := b.CheckTail(v, b.worker.Search); err != nil {
				return b.failed(err)
			}
		}
	}
	return nil
}

func (f Efforts) retries(effort, draws int, p Posterior) bool {
	if !p.converged() {
		return effort < f.Last
	}
	// All chains can agree and still fall short of a tail. Draws that depend on each other are the sign.
	if effort < f.Independent && !p.nearlyIndependent(draws) {
		return true
	}
	// Each effort halves the error of a standard deviation, unless there is none to find. The slack is for the error's own noise.
	const slack = 1.5
	vague := p.imprecise()
	return effort < f.Precise && len(vague) > 0 && p.Marginals[vague[0]].SDError < slack*math.Ldexp(sdErrorLimit, f.Precise-effort)
}

// next closes the block, and returns the attempt that follows it. Its chains search on their own
// again, but also from what any chain has found, so that they cannot agree by all missing that.
func (b *block) next(fit Fit) *block {
	next := &block{worker: b.worker, replicates: b.replicates, Attempt: fit.after(b.Attempt, b.outcomes[0].Posterior), earlier: b.cost()}
	next.Known = b.Findings()
	b.close()
	return next
}
