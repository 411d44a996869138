package samplers

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"
)

func init() {
	Register("hmc", "Hamiltonian Monte Carlo, whose trajectories vary in length around a quarter turn of the widest direction. It needs gradients.",
		func() Algorithm { return defaultHMC() })
}

// HMC is Hamiltonian Monte Carlo (Duane, Kennedy, Pendleton and Roweth 1987; Neal 2011).
type HMC struct {
	Hamiltonian
	Steps int `json:"steps,omitempty" min:"1" max:"100000" help:"A fixed number of leapfrog steps in a trajectory."`
}

func defaultHMC() *HMC {
	return &HMC{Hamiltonian: Hamiltonian{Metric: string(hamiltonian.LowRank), Acceptance: 0.8}}
}

// Cost implements [Costly].
func (a *HMC) Cost(d int) (evaluations, work float64) {
	if a.Steps > 0 {
		return gradientCosts(float64(a.Steps))
	}
	return gradientCosts(usualSteps(d))
}

// usualSteps is about the number of leapfrog steps in a trajectory on a real posterior.
func usualSteps(d int) float64 { return float64(4 * math.Sqrt(math.Sqrt(float64(d)))) }

// gradientCosts is the cost of so many leapfrog steps. A gradient takes about as long as two evaluations.
func gradientCosts(steps float64) (evaluations, work float64) {
	return 2 * steps, 2 + float64(steps/4)
}

type hmc struct {
	*dynamics
	fixedSteps, mostSteps int
	// size is each lane's ε for this iteration, and steps its L.
	size, steps lanes.Vec
	// moving is ε, or 0 in a lane that waits, and half is ε/2.
	moving, half lanes.Vec
}

// Start implements [Algorithm].
func (a *HMC) Start(b *Block) (Sampler, error) { return a.start(b) }

func (a *HMC) start(b *Block) (*hmc, error) {
	// The cost of a trajectory goes with 1/ε, so ε must not swing as widely as in NUTS.
	d, err := a.newDynamics(b, 0.1)
	return &hmc{d, a.Steps, mostSteps, b.Vec(), b.Vec(), b.Vec(), b.Vec()}, err
}

func (s *hmc) Move(b *Block) {
	s.chooseLengths(b)
	for i, last := range s.last {
		// 1. Draw p ~ N(0, M), and follow the dynamics from (x, p) for L steps of size ε.
		s.launch(i)
		s.leapfrog(b)
		// 2. Accept the end with probability min(1, exp(H(start) - H(end))).
		s.metric.Energy(s.energy, s.z)
		kernel.AcceptanceRatio(s.y.Odds, s.initial, s.energy)
		s.decide(i, s.z)
		for lane, ratio := range s.y.Odds {
			last.acceptance[lane], last.divergent[lane] = probability(ratio), indicator(s.energy[lane]-s.initial[lane] > divergence)
		}
		copy(last.gradients, s.steps)
	}
}

// probability is min(1, ratio), or 0 for NaN.
func probability(ratio float64) float64 {
	if ratio > 0 {
		return min(ratio, 1)
	}
	return 0
}

// leapfrog takes each lane's steps, with the half kicks between them joined. A lane with fewer
// steps waits at first, so that all end together, and only there is the log density needed.
func (s *hmc) leapfrog(b *Block) {
	lanes.Affine(s.half, s.size, 0.5, 0)
	s.metric.Kick(s.z, s.half)
	for left := slices.Max(s.steps); left > 1; left-- {
		for lane, steps := range s.steps {
			s.moving[lane] = s.size[lane] * indicator(steps >= left)
		}
		s.metric.Drift(s.z, s.moving)
		s.evaluate(b, nil, s.moving)
		s.metric.Kick(s.z, s.moving)
	}
	s.metric.Drift(s.z, s.size)
	s.evaluate(b, s.z.LogDensity, s.size)
	s.metric.Kick(s.z, s.half)
}

// mostSteps bounds a trajectory, as Stan's greatest depth does.
const mostSteps = 1024

// chooseLengths varies the duration, so that no direction comes back to where it was, and the step size,
// so that no chain stays in a narrow region. Both follow the iteration alone: all lanes take long ones together.
func (s *hmc) chooseLengths(b *Block) {
	copy(s.size, s.step.Value)
	if s.steps.Fill(float64(s.fixedSteps)); s.fixedSteps > 0 {
		return
	}
	// These are the irrational numbers whose multiples fill the square most evenly.
	const first, second = 0.7548776662466927, 0.5698402909980532
	evenly := func(rate float64) float64 { return math.Mod(float64(b.Iteration)*rate, 1) }
	if !s.fixedStep {
		lanes.Affine(s.size, s.size, math.FMA(-0.5, evenly(second), 1), 0)
	}
	// While the metric knows little, a trajectory has no more steps than the window has iterations.
	limit := s.mostSteps
	if b.Iteration <= b.BurnIn {
		limit = min(s.schedule.Length, limit)
	}
	for lane, size := range s.size {
		duration := (evenly(first) + 0.5) * math.Pi / 2 * math.Sqrt(s.shapes[lane].Widest)
		s.steps[lane] = min(math.Ceil(duration/size), float64(limit))
	}
}
