package lorenz

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/setting"
)

func init() {
	ring := Ring{K: 36, Forcing: 10, Damping: 1}
	setting.Register("lorenz96", "The two-scale Lorenz-96 model, or with j: 0 the one-scale model.", func() System {
		return &TwoScale{Ring: ring, Fast: Fast{J: 10, FastForcing: 1, H: 1, B: 10, C: 10}, Dt: 0.0025}
	})
	setting.Register("lorenz96_reduced", "The slow ring of Lorenz-96, with a closure and noise in place of the fast ring.", func() System {
		return &Reduced{Ring: ring, Stepping: reducedStepping}
	})
}

// A System is the settings of one of the models.
type System interface {
	equations() equations
}

// Ring holds the constants of the slow variables X.
type Ring struct {
	K       int     `json:"k" min:"4" max:"1000" help:"The number of slow variables."`
	Forcing float64 `json:"forcing" help:"The forcing G of the slow variables."`
	Damping float64 `json:"damping" min:"0" help:"The rate at which X decays; Y decays c times as fast."`
}

// Fast holds the constants of the fast variables Y.
type Fast struct {
	J           int     `json:"j" min:"0" max:"100" help:"The number of fast variables for each slow one."`
	FastForcing float64 `json:"fast_forcing" help:"The forcing F_y of the fast variables."`
	H           float64 `json:"h" help:"The strength of the coupling."`
	B           float64 `json:"b" help:"How many times smaller the fast variables are."`
	C           float64 `json:"c" help:"How many times faster they are."`
}

// TwoScale is the model of slow and fast variables.
type TwoScale struct {
	Ring
	Fast
	Dt float64 `json:"dt" help:"The step of the fourth-order Runge-Kutta method."`
}

func (m *TwoScale) equations() equations {
	return equations{Ring: m.Ring, Fast: m.Fast, Stepping: Stepping{Dt: m.Dt}}
}

// Stepping says how the reduced model moves through time.
type Stepping struct {
	Noise float64 `json:"noise" min:"0" help:"The standard deviation of the noise, which is drawn once for each step and site."`
	Dt    float64 `json:"dt" help:"The step of the fourth-order Runge-Kutta method."`
}

var reducedStepping = Stepping{Noise: 1, Dt: 0.025}

// Reduced is the model of the slow variables alone.
type Reduced struct {
	Ring
	Theta []float64 `json:"theta" max:"21" help:"The closure's coefficients theta0, theta1, ...; those left out are 0."`
	Stepping
}

func (m *Reduced) equations() equations {
	return equations{Ring: m.Ring, Stepping: m.Stepping, theta: m.Theta}
}

// equations holds the constants of any of the models. With J > 0 there is no closure and no noise.
type equations struct {
	Ring
	Fast
	Stepping
	// theta is the closure with which every replicate starts. Its length fixes the degree.
	theta []float64
}

func (e equations) check() error {
	switch {
	case !(e.Dt > 0):
		return setting.Errorf("dt", "is %g; give a step above 0", e.Dt)
	case e.J > 0 && !(e.B > 0):
		return setting.Errorf("b", "is %g; give a ratio above 0, such as 10", e.B)
	case e.J > 0 && !(e.C > 0):
		return setting.Errorf("c", "is %g; give a ratio above 0, such as 10", e.C)
	}
	return nil
}

// Rough costs in seconds, for one variable and step.
const (
	stepSeconds  = 1e-9
	noiseSeconds = 0.9e-9
)

// seconds estimates the CPU time of so many steps of one replicate.
func (e equations) seconds(steps float64) float64 {
	each := stepSeconds
	if e.Noise > 0 {
		each += noiseSeconds
	}
	return float64(steps * float64(e.K*(1+e.J)) * each)
}

// maxCount bounds a number of steps or samples, well within an int.
const maxCount = 1e12

// divide returns how many times part goes into whole, or 0 unless that is a whole number.
func divide(whole, part float64) int {
	ratio := whole / part
	if n := math.Round(ratio); n > 0 && n <= maxCount && math.Abs(ratio-n) <= 1e-9*n {
		return int(n)
	}
	return 0
}
