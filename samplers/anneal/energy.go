package anneal

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/samplers"
)

// An Energy says what an annealer minimises, and how it comes to be known. Without
// observations it is minus the log density. With them it is Hₙ, of which
// [forward.Estimator] gives the definition.
type Energy struct {
	Observations int `json:"observations"`
	// Smoothed is set if Hₙ is a kernel estimate, and not a mean log likelihood.
	Smoothed bool `json:"smoothed"`
	// Arrival is the step by which all the observations are in. They come at a steady rate.
	Arrival int `json:"arrival"`
	// Block is the length of a hidden Markov model's blocks, or 0 for its exact likelihood.
	Block int `json:"block"`
}

// Likelihood reports whether the energy is minus a mean log likelihood.
func (e Energy) Likelihood() bool { return e.Observations > 0 && !e.Smoothed }

// Arrives reports whether the energy is estimated from a part of the data at first.
func (e Energy) Arrives() bool { return e.Observations > 0 && e.Arrival > 0 }

// Rate is the α for which the estimator's uniform error δₙ is n^-α, up to logarithms.
func (e Energy) Rate() float64 {
	if e.Smoothed {
		return 2.0 / 5
	}
	return 1.0 / 2
}

// firstObservations is the least number of observations for each coordinate that an
// estimate is made from. With fewer, a mixture's components collapse onto them.
const firstObservations = 8

// Seen returns the number of observations in the energy of step t, in d dimensions.
// It doubles when enough have arrived, so the estimator is built only a few times.
func (e Energy) Seen(t, d int) int {
	n := e.Observations
	for due := e.Arrival; t < due && n/2 >= max(firstObservations*d, e.Block); due /= 2 {
		n /= 2
	}
	return n
}

// updateEnergy moves on to the energy of this step, if that is a new one. The state and
// the best point are evaluated again, so both are always compared on the same Hₙ.
func (s *annealer) updateEnergy(b *samplers.Block) {
	seen := s.Seen(b.Iteration, b.Dimension)
	if seen == s.seen {
		return
	}
	s.seen = seen
	s.useEstimator(b)
	b.Evaluate(s.bestValue, s.best)
	// A new observation can rule a state out. The start is possible under all of them.
	s.evaluateState(b)
	for lane, value := range s.chain.LogDensity {
		if notFinite(value) {
			s.chain.X.SetColumn(lane, s.start.Column(nil, lane))
		}
	}
	s.evaluateState(b)
	s.updateBest()
}

// useEstimator makes the block's target Hₙ, for the observations seen.
func (s *annealer) useEstimator(b *samplers.Block) {
	density, err := s.exact.Density().(forward.Estimator).Estimate(s.seen, s.Block)
	if b.Fail(err); err == nil {
		b.Target = s.exact.With(density)
	}
}

// evaluateState evaluates the state afresh.
func (s *annealer) evaluateState(b *samplers.Block) {
	b.Evaluate(s.chain.LogDensity, s.chain.X)
	copy(s.logJacobian, s.scale.last)
}
