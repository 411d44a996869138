package anneal

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	setting.Register("auto", "Grows as n^(1/3) while data arrive, then geometrically, between values that suit the target.",
		func() Schedule { return &AutoSchedule{} })
	setting.Register("log", "beta = gamma log(1 + n), as in the theorem.", func() Schedule { return &LogSchedule{Gamma: 1} })
	setting.Register("power", "beta = gamma n^exponent.", func() Schedule { return &PowerSchedule{Gamma: 1, Exponent: autoGrowth} })
	setting.Register("geometric", "beta grows by the same factor at every step.", func() Schedule { return &GeometricSchedule{Start: 1, End: 1e6} })
}

// A Schedule gives the inverse temperature βₙ of each step n, from 1.
type Schedule interface {
	// Growth is the power of n that βₙ grows like while data arrive.
	Growth() float64
	// Check returns an error if the chain would not cool.
	Check() error
	// slow reports whether a chain may keep to the Gibbs measure until the end.
	slow() bool
	cool(beta lanes.Vec, n int, c *cooling)
}

// cooling is what a schedule may know of a run.
type cooling struct {
	// The automatic schedule has the log of β given, for each lane, at three steps.
	arrival, quench, last int
	warm, cool, cold      lanes.Vec
}

// LogSchedule is βₙ = γ ln(1 + n).
type LogSchedule struct {
	Gamma float64 `json:"gamma" min:"1e-300" help:"The factor of the logarithm."`
}

// Growth implements [Schedule].
func (*LogSchedule) Growth() float64 { return 0 }

// Check implements [Schedule].
func (*LogSchedule) Check() error { return nil }

func (*LogSchedule) slow() bool { return true }

func (s *LogSchedule) cool(beta lanes.Vec, n int, _ *cooling) {
	beta.Fill(s.Gamma * lanes.LogOf(float64(1+n)))
}

// PowerSchedule is βₙ = γ·nᵃ.
type PowerSchedule struct {
	Gamma    float64 `json:"gamma" min:"1e-300" help:"The first beta."`
	Exponent float64 `json:"exponent" min:"0.001" max:"10" help:"The power of n. While data arrive it must be below 1/2, or 2/5 for a kernel regression."`
}

// Growth implements [Schedule].
func (s *PowerSchedule) Growth() float64 { return s.Exponent }

// Check implements [Schedule].
func (*PowerSchedule) Check() error { return nil }

func (s *PowerSchedule) slow() bool { return s.Exponent < 1 }

func (s *PowerSchedule) cool(beta lanes.Vec, n int, _ *cooling) {
	beta.Fill(s.Gamma * lanes.ExpOf(s.Exponent*lanes.LogOf(float64(n))))
}

// GeometricSchedule goes from one β to another by equal factors.
type GeometricSchedule struct {
	Start float64 `json:"start" min:"1e-100" help:"The beta before the first step."`
	End   float64 `json:"end" max:"1e100" help:"The beta of the last step."`
}

// Growth implements [Schedule].
func (*GeometricSchedule) Growth() float64 { return math.Inf(1) }

// Check implements [Schedule].
func (s *GeometricSchedule) Check() error {
	if s.End <= s.Start {
		return setting.Errorf("end", "is %g, which is not above the start, %g; both are inverse temperatures, so give a larger end", s.End, s.Start)
	}
	return nil
}

func (*GeometricSchedule) slow() bool { return false }

func (s *GeometricSchedule) cool(beta lanes.Vec, n int, c *cooling) {
	beta.Fill(s.Start * lanes.ExpOf(lanes.LogOf(s.End/s.Start)*float64(n)/float64(c.last)))
}

// AutoSchedule explores while the data arrive, cools through the range in which
// wells trap a chain, and then quenches it.
type AutoSchedule struct{}

// autoGrowth is below the rate of every estimator.
const autoGrowth = 1.0 / 3

// Growth implements [Schedule].
func (*AutoSchedule) Growth() float64 { return autoGrowth }

// Check implements [Schedule].
func (*AutoSchedule) Check() error { return nil }

func (*AutoSchedule) slow() bool { return false }

func (*AutoSchedule) cool(beta lanes.Vec, n int, c *cooling) {
	between := func(from, to lanes.Vec, first, last int) {
		share := float64(n-first) / float64(last-first)
		for lane := range beta {
			beta[lane] = math.FMA(share, to[lane]-from[lane], from[lane])
		}
	}
	switch {
	case n <= c.arrival:
		lanes.Affine(beta, c.warm, 1, autoGrowth*lanes.LogOf(float64(n)/float64(c.arrival)))
	case n <= c.quench:
		between(c.warm, c.cool, c.arrival, c.quench)
	default:
		between(c.cool, c.cold, c.quench, c.last)
	}
	lanes.Exp(beta, beta)
}

// DefaultArrival is the step by which the data are in, unless the user says otherwise.
func DefaultArrival(iterations int) int { return iterations / 3 }
