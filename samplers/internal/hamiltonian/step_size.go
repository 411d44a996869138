package hamiltonian

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A StepSize is each lane's ε. It adapts by dual averaging (Hoffman and Gelman 2014, equation 6).
type StepSize struct {
	Value lanes.Vec
	// goal is the mean acceptance probability δ to aim for, and shrinkage is γ: the larger, the calmer ε.
	goal      lanes.Vec
	shrinkage float64

	// centre is μ, shortfall is H̄, and average is ln ε̄, after so many updates.
	centre, shortfall, average lanes.Vec
	updates                    int
}

// NewStepSize starts every lane at ε = 1.
func NewStepSize(width int, goal, shrinkage float64) *StepSize {
	return &StepSize{lanes.NewVec(width, 1), lanes.NewVec(width, goal), shrinkage, lanes.NewVec(width, 0), lanes.NewVec(width, 0), lanes.NewVec(width, 0), 0}
}

// Update learns from a step's acceptance probabilities.
func (s *StepSize) Update(acceptance lanes.Vec) {
	// The paper's t₀ is delay, and its κ is 3/4. The limit keeps ε a normal number.
	const delay, limit = 10, 300
	s.updates++
	t := float64(s.updates)
	gain, weight := math.Sqrt(t)/s.shrinkage, 1/math.Sqrt(t*math.Sqrt(t))
	for lane, a := range acceptance {
		s.shortfall[lane] += (s.goal[lane] - a - s.shortfall[lane]) / (t + delay)
		s.Value[lane] = min(max(math.FMA(-gain, s.shortfall[lane], s.centre[lane]), -limit), limit)
		s.average[lane] = math.FMA(weight, s.Value[lane]-s.average[lane], s.average[lane])
	}
	lanes.Exp(s.Value, s.Value)
}

// Trusted reports whether a step of this size in a lane was no mere trial: the updates have had time to
// correct ε, and their average is no smaller.
func (s *StepSize) Trusted(lane int, size float64) bool {
	const fewestUpdates = 8
	return s.updates >= fewestUpdates && lanes.LogOf(size) <= s.average[lane]
}

// RaiseGoal makes a lane aim for a third fewer rejections, down to one in fifty.
func (s *StepSize) RaiseGoal(lane int) { s.goal[lane] = min(math.FMA(2, s.goal[lane], 1)/3, 0.98) }

// Settle ends a run of updates: ε becomes their average, and any further ones start from there.
func (s *StepSize) Settle() {
	lanes.Exp(s.Value, s.average)
	s.Restart()
}

// Restart makes further updates start from the present values.
func (s *StepSize) Restart() {
	lanes.Log(s.centre, s.Value)
	copy(s.average, s.centre)
	clear(s.shortfall)
	s.updates = 0
}

// Code implements [state.Value].
func (s *StepSize) Code(c *state.Coder) {
	c.Values(s.Value, s.goal, s.centre, s.shortfall, s.average)
	c.Ints(&s.updates)
}
