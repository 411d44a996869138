package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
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
	// Readings lists the iterations at which the energy is noted, in order. The chain ends at the last.
	Readings []int `json:"readings"`
}

func (a *Annealing) iterations() int { return a.Readings[len(a.Readings)-1] }

// An Annealer cools the one chain of each replicate, and remembers its best point.
type Annealer struct {
	*Annealing
	block *Block
	chain *Chain
	y     *Candidate
	// walk is the fixed proposal. Without one, explorer proposes.
	walk     *lanes.Normals
	explorer *explorer
	cooling  cooling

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
	results     []Annealed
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

// Start implements [Algorithm].
func (a *Annealing) Start(b *Block) (Sampler, error) {
	s := &Annealer{
		Annealing: a, block: b, chain: b.Chains[0], y: b.NewCandidate(), estimate: b.Mat(b.Observe()[0].Variables.Rows()), estimatedAt: -1,
		unit: b.Vec(), beta: b.Vec(), logJacobian: b.Vec(), bestValue: b.Vec(), improved: b.Vec(), results: make([]Annealed, b.Width),
	}
	s.cooling = newCooling(b, a)
	if a.Covariance.Given() {
		var err error
		if s.walk, err = givenWalk(b, a.Covariance); err != nil {
			return nil, err
		}
	} else {
		b.Unconstrain()
		s.explorer = newExplorer(b, s)
	}
	if s.scale = (&withoutJacobian{b.Target.Transform(), b.Vec()}); !b.Target.Space().Free() {
		b.Target = b.Target.Through(s.scale)
	}
	s.exact, s.start, s.best = b.Target, s.chain.X.Clone(), s.chain.X.Clone()
	return s, nil
}

// Move implements [Sampler].
func (s *Annealer) Move(b *Block) {
	if b.Iteration == 1 {
		s.revalue(b)
		copy(s.bestValue, s.chain.LogDensity)
		s.calibrate(b)
	}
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
	lanes.Either(s.logJacobian, s.chain.Accepted, s.scale.last, s.logJacobian)
	s.noteBest()
}

// weigh sets the odds of the candidate. Only the energy is multiplied by β, and not
// the Jacobian, so the scale that the chain moves on shifts no minimum and no weight.
func (s *Annealer) weigh(b *Block) {
	y := s.y
	b.Evaluate(y.LogDensity, y.Y)
	for lane, logJacobian := range s.scale.last {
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
func (s *Annealer) returnToBest(b *Block) {
	for lane, beta := range s.beta {
		if beta*(s.bestValue[lane]-s.chain.LogDensity[lane]) > float64(b.Dimension)+10 {
			s.chain.X.SetColumn(lane, s.best.Column(nil, lane))
		}
	}
	s.revalue(b)
}

// Estimate implements [Optimiser].
func (s *Annealer) Estimate(b *Block, lane int) []float64 {
	if s.estimatedAt != b.Iteration {
		x, _ := b.Target.Point(s.best)
		s.setEstimate(b, x)
	}
	return s.estimate.Column(nil, lane)
}

func (s *Annealer) setEstimate(b *Block, x *lanes.Mat) {
	copy(s.estimate.Flat(), x.Flat())
	if s.estimatedAt = b.Iteration; s.estimate.Rows() > x.Rows() {
		s.exact.Density().(forward.Deriver).Derive(s.estimate.Slice(x.Rows(), s.estimate.Rows()), x)
	}
}

// Result implements [Optimiser], with an [Annealed].
func (s *Annealer) Result(lane int) state.Value { return &s.results[lane] }

// Code implements [state.Value].
func (s *Annealer) Code(c *state.Coder) {
	c.Values(s.unit, s.beta, s.start, s.best, s.logJacobian, s.bestValue, s.estimate, s.cooling.warm, s.cooling.cool, s.cooling.cold)
	if c.Ints(&s.seen, &s.estimatedAt); c.Restoring() && s.seen > 0 {
		s.useEstimator(s.block)
	}
	for lane := range s.results {
		c.Values(&s.results[lane])
	}
	if s.explorer != nil {
		s.explorer.code(c)
	}
}

// Annealed is what a replicate's annealing leaves, beside its estimate.
type Annealed struct {
	Ending
	// Readings has an entry for each iteration that the settings list.
	Readings []Reading
}

// A Reading is a replicate's inverse temperature, and Hₙ at its state and at its best point.
type Reading struct{ Beta, Energy, Best float64 }

// Code implements [state.Value].
func (a *Annealed) Code(c *state.Coder) {
	c.Floats(&a.LogDensity, &a.Unit, &a.LogWeight)
	c.Slices(&a.Widths)
	c.Bools(&a.Singular, &a.Trapped)
	state.List(c, &a.OnBound, func(row *int, c *state.Coder) { c.Ints(row) })
	state.List(c, &a.Readings, func(r *Reading, c *state.Coder) { c.Floats(&r.Beta, &r.Energy, &r.Best) })
}
