package lorenz

import (
	"context"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Simulation says how each replicate of a system runs and is sampled.
type Simulation struct {
	Model        setting.Choice[System] `json:"model" required:"true" help:"The kind of system and its constants."`
	SpinUp       float64                `json:"spin_up" min:"0" help:"The time that a replicate runs from its random start before the window begins."`
	Duration     float64                `json:"duration" help:"The length of the window, in the model's time."`
	SampleEvery  float64                `json:"sample_every" help:"The time between samples: a whole number of steps."`
	Perturbation float64                `json:"perturbation" min:"0" help:"Start every window from that of replicate 0, with normal errors of this standard deviation in X."`
}

// DefaultSimulation holds the defaults of all but the model.
var DefaultSimulation = Simulation{SpinUp: 5, Duration: 10, SampleEvery: 0.05}

// MaxValues is the most numbers that one ring's trajectory may hold.
const MaxValues = 25_000_000

// Check returns an error that blames a setting.
func (s Simulation) Check() error {
	e := s.equations()
	if err := e.check(); err != nil {
		return setting.At("model", err)
	}
	switch {
	case divide(s.SampleEvery, e.Dt) == 0:
		return setting.Errorf("sample_every", "is %g, which is not a whole number of the model's steps of dt = %g; make it a multiple of dt", s.SampleEvery, e.Dt)
	case s.Samples() == 0:
		return setting.Errorf("duration", "is %g, which is not a whole number of samples; make it a multiple of sample_every, %g", s.Duration, s.SampleEvery)
	case s.Samples()*e.K > MaxValues:
		return setting.Errorf("duration", "gives a replicate %d samples of %d values, and the limit is %d values; sample less often, or run more and shorter replicates", s.Samples(), e.K, MaxValues)
	case (s.SpinUp+s.Duration)/e.Dt > maxCount:
		return setting.At("model", setting.Errorf("dt", "is %g, which gives a replicate more than %g steps; give a longer step or a shorter time", e.Dt, maxCount))
	}
	return nil
}

func (s Simulation) equations() equations { return s.Model.Settings.equations() }

// Samples is the number of samples in a window, after its start.
func (s Simulation) Samples() int { return divide(s.Duration, s.SampleEvery) }

// Sites returns the numbers of slow and of fast variables.
func (s Simulation) Sites() (slow, fast int) {
	e := s.equations()
	return e.K, e.K * e.J
}

// Seconds estimates the CPU time of one replicate.
func (s Simulation) Seconds() float64 {
	e := s.equations()
	return e.seconds((s.SpinUp + s.Duration) / e.Dt)
}

// A Window is what is sampled of one replicate.
type Window struct {
	Replicate int
	Slow      Trajectory
	// Coupling is (hc/b)·ΣⱼYⱼₖ, the term that a closure stands for. It is nil if there is no fast ring.
	Coupling Trajectory
	// Fast is nil unless it was asked for.
	Fast Trajectory
}

// Run simulates the replicates and passes each window to use, in order. The windows
// of the replicates below keepFast have their fast variables.
func (s Simulation) Run(ctx context.Context, replicates lanes.Replicates, keepFast int, use func(Window)) error {
	for l := range s.equations().tiles(replicates) {
		r := newRun(s, l, "simulated data", ctx.Err)
		if err := r.start(); err != nil {
			return err
		}
		windows, err := r.sample(keepFast)
		if err != nil {
			return err
		}
		for _, w := range windows {
			use(w)
		}
	}
	return nil
}
