// Package anneal is simulated annealing with a sequential estimator of the energy
// (Vandekerkhove 1997). Step n is a Metropolis move for exp(-βₙHₙ), against
// Lebesgue measure on the parameters as written.
package anneal

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// Settings describes one annealing run.
type Settings struct {
	Energy
	Schedule setting.Choice[Schedule] `json:"schedule"`
	// Covariance, if given, is that of a fixed normal proposal.
	Covariance forward.Covariance `json:"covariance,omitzero"`
	Polish     bool               `json:"polish"`
	// Truth, if set, is the point at which the data were simulated.
	Truth []float64 `json:"truth,omitempty"`
	// Readings lists the iterations at which the energy is noted, in order. The chain ends at the last.
	Readings []int `json:"readings"`
}

func (a *Settings) iterations() int { return a.Readings[len(a.Readings)-1] }

// An annealer cools the one chain of each replicate, and remembers its best point.
type annealer struct {
	*Settings
	block *samplers.Block
	chain *samplers.Chain
	y     *samplers.Candidate
	// walk is the fixed proposal. Without one, there are adaptive proposals.
	walk      *lanes.Normals
	proposals *proposals
	cooling   cooling

	// exact is the density on all the data, and seen counts the observations in Hₙ, the block's target.
	exact *forward.Transformed
	scale *withoutJacobian
	seen  int
	// unit is the change in the exact log density that counts for about a standard deviation.
	unit lanes.Vec

	beta        lanes.Vec
	start, best *lanes.Mat
	// The chain's log density is -Hₙ, without its logJacobian. bestValue is the same at the best point.
	logJacobian, bestValue, improved lanes.Vec
	// estimate holds the variables of the best point, as of iteration estimatedAt.
	estimate    *lanes.Mat
	estimatedAt int
	results     []Record
}

// withoutJacobian is a transform that keeps its Jacobian out of the density. That could not be taken
// off afterwards, for the sum has lost the digits of a log density that is far smaller.
type withoutJacobian struct {
	forward.Transform
	// last is the log Jacobian of the last points.
	last lanes.Vec
}

func (t *withoutJacobian) Forward(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat) {
	t.Transform.Forward(x, t.last, u)
	for lane, v := range t.last {
		if logJacobian[lane] = 0; math.IsInf(v, -1) {
			logJacobian[lane] = v
		}
	}
}

// Start implements [samplers.Algorithm].
func (a *Settings) Start(b *samplers.Block) (samplers.Sampler, error) {
	s := &annealer{
		Settings: a, block: b, chain: b.Chains[0], y: b.NewCandidate(), estimate: b.Mat(b.Observe()[0].Variables.Rows()), estimatedAt: -1,
		unit: b.Vec(), beta: b.Vec(), logJacobian: b.Vec(), bestValue: b.Vec(), improved: b.Vec(), results: make([]Record, b.Width),
	}
	s.cooling = newCooling(b, a)
	if a.Covariance.Given() {
		s.walk = lanes.NewNormals(1, b.Dimension, b.Width)
		if err := forward.SetCovariance(s.walk, 0, a.Covariance); err != nil {
			return nil, setting.At("covariance", err)
		}
	} else {
		b.Unconstrain()
		s.proposals = newProposals(b, s)
	}
	if s.scale = (&withoutJacobian{b.Target.Transform(), b.Vec()}); !b.Target.Space().Free() {
		b.Target = b.Target.Through(s.scale)
	}
	s.exact, s.start, s.best = b.Target, s.chain.X.Clone(), s.chain.X.Clone()
	return s, nil
}

// Move implements [samplers.Sampler].
func (s *annealer) Move(b *samplers.Block) {
	if b.Iteration == 1 {
		if s.Likelihood() && s.proposals != nil && s.proposals.box != nil {
			s.proposals.takeUnits(b)
		}
		s.evaluateState(b)
		copy(s.bestValue, s.chain.LogDensity)
		s.calibrate(b)
	}
	s.updateEnergy(b)
	s.Schedule.Settings.cool(s.beta, b.Iteration, &s.cooling)
	s.y.Draw(s.chain)
	if s.walk != nil {
		s.y.Walk(s.chain.X, s.walk)
	} else {
		s.proposals.propose(b)
	}
	s.acceptanceRatio(b)
	if s.proposals != nil && s.proposals.box != nil {
		s.proposals.box.reject(s.y)
	}
	s.y.Decide(s.chain)
	lanes.Either(s.logJacobian, s.chain.Accepted, s.scale.last, s.logJacobian)
	s.updateBest()
}

// acceptanceRatio evaluates the candidate. Only the energy is multiplied by β, and not
// the Jacobian, so the scale that the chain moves on shifts no minimum and no weight.
func (s *annealer) acceptanceRatio(b *samplers.Block) {
	y := s.y
	b.Evaluate(y.LogDensity, y.Y)
	for lane, logJacobian := range s.scale.last {
		y.Odds[lane] = math.FMA(s.beta[lane], y.LogDensity[lane]-s.chain.LogDensity[lane], logJacobian-s.logJacobian[lane])
	}
	lanes.Exp(y.Odds, y.Odds)
}

func (s *annealer) updateBest() {
	lanes.Less(s.improved, s.bestValue, s.chain.LogDensity)
	kernel.CopyWhere(s.best, s.chain.X, s.improved)
	lanes.Either(s.bestValue, s.improved, s.chain.LogDensity, s.bestValue)
}

// Adapt implements [samplers.Sampler]. After the last step it polishes and examines the best points.
func (s *annealer) Adapt(b *samplers.Block) {
	if s.proposals != nil {
		s.proposals.adapt(b)
	}
	if _, automatic := s.Schedule.Settings.(*AutoSchedule); automatic && b.Iteration == s.cooling.quench {
		s.returnToBest(b)
	}
	if b.Iteration == s.iterations() {
		s.finish(b)
	}
	if b.Iteration == s.Readings[len(s.results[0].Readings)] {
		for lane := range s.results {
			s.results[lane].Readings = append(s.results[lane].Readings, Reading{s.beta[lane], -s.chain.LogDensity[lane], -s.bestValue[lane]})
		}
	}
}

// returnToBest brings back the chains that lie further above their best point than
// their temperature explains, so that the last steps refine the deepest well seen.
func (s *annealer) returnToBest(b *samplers.Block) {
	// In a quadratic well, twice the excess of βH is χ² with d degrees of freedom.
	const margin = 10
	for lane, beta := range s.beta {
		if beta*(s.bestValue[lane]-s.chain.LogDensity[lane]) > float64(b.Dimension)+margin {
			s.chain.X.SetColumn(lane, s.best.Column(nil, lane))
		}
	}
	s.evaluateState(b)
}

// Estimate implements [samplers.Optimiser].
func (s *annealer) Estimate(b *samplers.Block, lane int) []float64 {
	if s.estimatedAt != b.Iteration {
		x, _ := b.Target.Point(s.best)
		s.setEstimate(b, x)
	}
	return s.estimate.Column(nil, lane)
}

func (s *annealer) setEstimate(b *samplers.Block, x *lanes.Mat) {
	copy(s.estimate.Flat(), x.Flat())
	if s.estimatedAt = b.Iteration; s.estimate.Rows() > x.Rows() {
		b.Fail(s.exact.Density().(forward.Deriver).Derive(s.estimate.Slice(x.Rows(), s.estimate.Rows()), x))
	}
}

// Result implements [samplers.Optimiser], with a [Record].
func (s *annealer) Result(lane int) state.Value { return &s.results[lane] }

// Code implements [state.Value].
func (s *annealer) Code(c *state.Coder) {
	c.Values(s.unit, s.beta, s.start, s.best, s.logJacobian, s.bestValue, s.estimate, s.cooling.warm, s.cooling.cool, s.cooling.cold)
	if c.Ints(&s.seen, &s.estimatedAt); c.Restoring() && s.seen > 0 {
		s.useEstimator(s.block)
	}
	for lane := range s.results {
		c.Values(&s.results[lane])
	}
	if s.proposals != nil {
		s.proposals.code(c)
	}
}

func notFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }
