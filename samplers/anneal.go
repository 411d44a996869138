package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// Annealing is simulated annealing with a sequential estimator of the energy
// (Vandekerkhove 1997). Step n is a Metropolis move for exp(-βₙHₙ), against
// Lebesgue measure on the parameters as written.
type Annealing struct {
	Energy
	Schedule setting.Choice[Schedule] `json:"schedule"`
	// Covariance, if given, is that of a fixed normal proposal.
	Covariance forward.Covariance `json:"covariance,omitzero"`
	Polish     bool               `json:"polish"`
	// Truth, if set, is the point at which the data were simulated.
	Truth []float64 `json:"truth,omitempty"`
}

// An Annealer cools the one chain of each replicate, and remembers its best point.
type Annealer struct {
	*Annealing
	chain *Chain
	y     *Candidate
	// walk is the fixed proposal. Without one, explorer proposes.
	walk     *lanes.Normals
	explorer *explorer
	cooling  cooling

	// exact is the density on all the data, and seen counts the observations in Hₙ.
	exact forward.Density
	seen  int
	// unit is the change in the exact log density that counts for about a standard deviation.
	unit lanes.Vec

	beta        lanes.Vec
	start, best *lanes.Mat
	// The chain's log density is -Hₙ, without its logJacobian. bestValue is the same at the best point.
	logJacobian, bestValue, improved lanes.Vec
	// estimate holds the variables of the best point, as of iteration estimatedAt.
	estimate    *witness
	estimatedAt int
	endings     []Ending
}

// Start implements [Algorithm].
func (a *Annealing) Start(b *Block) (Sampler, error) {
	s := &Annealer{
		Annealing: a, chain: b.Chains[0], y: b.NewCandidate(), exact: b.Chart.Density, estimatedAt: -1,
		beta: b.Vec(), logJacobian: b.Vec(), bestValue: b.Vec(), improved: b.Vec(),
	}
	if a.Covariance.Given() {
		var err error
		if s.walk, err = givenWalk(b, a.Covariance); err != nil {
			return nil, err
		}
	} else {
		b.Unbind()
		s.explorer = newExplorer(b, s)
	}
	if b.Iterations == 0 {
		return s, nil
	}
	s.estimate = b.newWitness(s.chain, b.Observe()[0].Variables.Rows())
	s.start, s.best = s.chain.X.Clone(), s.chain.X.Clone()
	b.Chart.Bare = true
	s.revalue(b)
	copy(s.bestValue, s.chain.LogDensity)
	s.calibrate(b)
	s.takeIn(b)
	return s, b.err
}

// Move implements [Sampler].
func (s *Annealer) Move(b *Block) {
	s.takeIn(b)
	s.Schedule.Settings.cool(s.beta, b.Iteration, &s.cooling)
	s.y.Draw(s.chain)
	if s.walk != nil {
		s.y.Walk(s.chain.X, s.walk)
	} else {
		s.explorer.propose(b)
	}
	s.weigh(b)
	if s.explorer != nil && s.explorer.tether != nil {
		s.explorer.tether.hold(s.y)
	}
	s.y.Decide(s.chain)
	lanes.Either(s.logJacobian, s.chain.Accepted, b.Chart.LogJacobian(), s.logJacobian)
	s.noteBest()
}

// weigh sets the odds of the candidate. Only the energy is multiplied by β, and not
// the Jacobian, so the scale that the chain moves on shifts no minimum and no weight.
func (s *Annealer) weigh(b *Block) {
	y := s.y
	b.Evaluate(y.LogDensity, y.Y)
	for lane, logJacobian := range b.Chart.LogJacobian() {
		y.Odds[lane] = math.FMA(s.beta[lane], y.LogDensity[lane]-s.chain.LogDensity[lane], logJacobian-s.logJacobian[lane])
	}
	lanes.Exp(y.Odds, y.Odds)
}

func (s *Annealer) noteBest() {
	lanes.Less(s.improved, s.bestValue, s.chain.LogDensity)
	kernel.CopyWhere(s.best, s.chain.X, s.improved)
	lanes.Either(s.bestValue, s.improved, s.chain.LogDensity, s.bestValue)
}

// Adapt implements [Sampler]. After the last step it polishes and examines the best points.
func (s *Annealer) Adapt(b *Block) {
	if s.explorer != nil {
		s.explorer.adapt(b)
	}
	if _, automatic := s.Schedule.Settings.(*AutoSchedule); automatic && b.Iteration == s.cooling.quench {
		s.returnToBest(b)
	}
	if b.Iteration == b.Iterations {
		s.finish(b)
	}
}

// returnToBest brings back the chains that lie further above their best point than
// their temperature explains, so that the last steps refine the deepest well seen.
func (s *Annealer) returnToBest(b *Block) {
	for lane, beta := range s.beta {
		if beta*(s.bestValue[lane]-s.chain.LogDensity[lane]) > float64(b.Dimension)+10 {
			s.chain.X.SetColumn(lane, s.best.Column(nil, lane))
		}
	}
	s.revalue(b)
}

// Estimate returns the variables at a lane's best point.
func (s *Annealer) Estimate(b *Block, lane int) []float64 {
	if s.estimatedAt != b.Iteration {
		x, _ := b.Chart.Point(s.best)
		s.setEstimate(b, x)
	}
	return s.estimate.Variables.Column(nil, lane)
}

func (s *Annealer) setEstimate(b *Block, x *lanes.Mat) {
	w := s.estimate
	copy(w.parameters.Flat(), x.Flat())
	if s.estimatedAt = b.Iteration; w.derived.Rows() > 0 {
		s.exact.(forward.Deriver).Derive(w.derived, w.parameters)
	}
}

// A Reading is a replicate's inverse temperature, and Hₙ at its state and at its best point.
type Reading struct{ Beta, Energy, Best float64 }

// Reading returns that of a lane after the last step made.
func (s *Annealer) Reading(lane int) Reading {
	return Reading{s.beta[lane], -s.chain.LogDensity[lane], -s.bestValue[lane]}
}

// Ending returns what a lane's estimate is like, once the last step is made.
func (s *Annealer) Ending(lane int) Ending { return s.endings[lane] }
