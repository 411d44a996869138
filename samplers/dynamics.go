package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"
	"github.com/roadrunner/roadrunner/state"
)

// Hamiltonian is the settings that the samplers with gradients share. They adapt during the burn-in only.
type Hamiltonian struct {
	Metric     string  `json:"metric" oneof:"low_rank diagonal variance unit" help:"What the burn-in learns of the target's shape: scales and up to 16 directions from draws and gradients, the scales alone, the draws' variances as in Stan, or nothing."`
	Acceptance float64 `json:"acceptance" min:"0.01" max:"0.999" help:"The mean acceptance probability that the step size is tuned to."`
	StepSize   float64 `json:"step_size,omitempty" min:"1e-100" max:"1e100" help:"A fixed step size, in units of the metric's scales."`
}

// The statistics that the samplers with gradients report of a step.
const (
	// Divergent is 1 where the energy's error passed divergence, or the density was 0 or undefined.
	Divergent = "divergent"
	// Gradients counts the step's gradients.
	Gradients = "gradients"
)

// divergence is Stan's limit.
const divergence = 1000

// Points implements [Linear]. A lane holds the windows twice, the metric's directions thrice, and a few points of phase space.
func (*Hamiltonian) Points(run Extent) float64 {
	return float64(4*hamiltonian.WindowDraws(run.Dimension) + 64 + 4*run.Chains)
}

// Erratic implements [Erratic].
func (*Hamiltonian) Erratic() {}

// dynamics is what the samplers with gradients are made of: the chains with their gradients,
// the leapfrog integrator, and the tuning of its metric and step size.
type dynamics struct {
	*tuning
	// target and chains are the block's, unless a fit moves in coordinates of its own.
	target *forward.Transformed
	chains []*Chain
	last   []transition

	// z is the point of phase space that moves, and y takes a step's random numbers.
	z *hamiltonian.Point
	y *Candidate
	// initial and energy are the Hamiltonian at a trajectory's start, and at z.
	initial, energy lanes.Vec
	// asked is z's x with NaN in the idle lanes. It is nil unless the target passes those by.
	asked *lanes.Mat
}

// A transition is what a chain's last step left.
type transition struct {
	// gradient is that at the chain's state.
	gradient                         *lanes.Mat
	acceptance, divergent, gradients lanes.Vec
}

func (a *Hamiltonian) newDynamics(b *Block, shrinkage float64) (*dynamics, error) {
	if err := b.NeedGradient(); err != nil {
		return nil, err
	}
	b.Unconstrain()
	s := &dynamics{
		target: b.Target, chains: b.Chains,
		z: hamiltonian.NewPoint(b.Dimension, b.Width), y: b.NewCandidate(), initial: b.Vec(), energy: b.Vec(),
	}
	if !b.traits.Vectorised {
		s.asked = b.Mat(b.Dimension)
	}
	for range b.Chains {
		s.last = append(s.last, transition{b.Mat(b.Dimension), b.Vec(), b.Vec(), b.Vec()})
	}
	s.readStates(b)
	s.tuning = a.newTuning(b, s.last[0].gradient, shrinkage)
	return s, b.err
}

// readStates evaluates the chains where they have been put. A gradient that is
// not finite, as at the tip of a cusp, counts as 0, or the chain could never leave.
func (s *dynamics) readStates(b *Block) {
	for i, c := range s.chains {
		b.gradientOf(s.target, c.LogDensity, s.last[i].gradient, c.X)
		for j, slope := range s.last[i].gradient.Flat() {
			if notFinite(slope) {
				s.last[i].gradient.Flat()[j] = 0
			}
		}
	}
}

// launch puts z at the chain with this index, with a fresh momentum.
func (s *dynamics) launch(chain int) {
	c := s.chains[chain]
	copy(s.z.X.Flat(), c.X.Flat())
	copy(s.z.Gradient.Flat(), s.last[chain].gradient.Flat())
	copy(s.z.LogDensity, c.LogDensity)
	s.y.Draw(c)
	s.metric.Refresh(s.z, s.y.Z)
	s.metric.Energy(s.initial, s.z)
}

// evaluate brings z's gradient up to date, and logDensity unless that is nil. A lane
// whose step is 0 is idle: it is not charged, and may get any values.
func (s *dynamics) evaluate(b *Block, logDensity, step lanes.Vec) {
	x := s.z.X
	if s.asked != nil {
		x = s.asked
		copy(x.Flat(), s.z.X.Flat())
	}
	for lane, size := range step {
		if size != 0 {
			continue
		}
		b.extra[lane]--
		b.extraGradients[lane]--
		for i := 0; s.asked != nil && i < x.Rows(); i++ {
			x.Row(i)[lane] = math.NaN()
		}
	}
	b.gradientOf(s.target, logDensity, s.z.Gradient, x)
}

// decide moves the chain with this index to the position of to, with probability min(1, y.Odds).
func (s *dynamics) decide(chain int, to *hamiltonian.Point) {
	c := s.chains[chain]
	copy(s.y.Y.Flat(), to.X.Flat())
	copy(s.y.LogDensity, to.LogDensity)
	s.y.Decide(c)
	kernel.CopyWhere(s.last[chain].gradient, to.Gradient, c.Accepted)
}

func (s *dynamics) Adapt(b *Block) { s.learn(b, s.chains, s.last, lastWindowEnd(b)) }

func (s *dynamics) Statistics(chain int) []Statistic {
	return []Statistic{{Divergent, s.last[chain].divergent}, {Gradients, s.last[chain].gradients}}
}

func (s *dynamics) Code(c *state.Coder) {
	c.Values(s.tuning)
	for _, t := range s.last {
		c.Values(t.gradient)
	}
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
