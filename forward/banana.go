package forward

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("banana", "A normal distribution bent into a parabola in its first two variables.",
		func() Model { return &Banana{Dimension: 2, B: 0.03} })
}

// Banana is the twisted normal of Haario, Saksman and Tamminen (2001):
// (x₁, x₂ + b·x₁² - 100b, x₃, ...) has the covariance diag(100, 1, 1, ...).
type Banana struct {
	Dimension int     `json:"dimension" min:"2" max:"1000" help:"The number of variables."`
	B         float64 `json:"b" help:"How strongly it bends."`
}

// bananaLength is the standard deviation of x₁.
const bananaLength = 10

// Target implements [Model].
func (m *Banana) Target() (Target, error) { return m, nil }

// Variables implements [Target].
func (m *Banana) Variables() []string { return numbered(m.Dimension) }

// Traits implements [Described].
func (*Banana) Traits() Traits { return inKernels }

// Open implements [Target].
func (m *Banana) Open(lanes.Replicates) (Density, error) {
	constant := math.FMA(-0.5*lanes.LogTwoPi, float64(m.Dimension), -math.Ln10)
	return smooth{
		func(dst lanes.Vec, x *lanes.Mat) { lanes.Banana(dst, x, m.B, bananaLength*bananaLength, constant) },
		func(dst, x *lanes.Mat) { kernel.BananaGradient(dst, x, m.B, bananaLength*bananaLength) },
	}, nil
}

// bend returns the mean of x₂, given that x₁ is z standard deviations from 0.
func (m *Banana) bend(z float64) float64 {
	return float64(m.B * bananaLength * bananaLength * math.FMA(-z, z, 1))
}

// Moments implements [Truth]. The variance of z² is 2.
func (m *Banana) Moments() (mean, variance []float64) {
	variance = slices.Repeat([]float64{1}, m.Dimension)
	variance[0], variance[1] = bananaLength*bananaLength, math.FMA(2*m.bend(0), m.bend(0), 1)
	return make([]float64, m.Dimension), variance
}

// Draw implements [Exact].
func (m *Banana) Draw(x *lanes.Mat, random *lanes.Streams) {
	random.Normals(x)
	for lane, z := range x.Row(0) {
		x.Row(0)[lane] *= bananaLength
		x.Row(1)[lane] += m.bend(z)
	}
}

// MarginalDensity implements [Marginal].
func (m *Banana) MarginalDensity(variable int, x float64) float64 {
	if variable == 1 {
		return normalMean(func(z float64) float64 { return normalDensity(x-m.bend(z), 1) })
	}
	_, variance := m.Moments()
	return normalDensity(x, variance[variable])
}

// MarginalCDF implements [Cumulative].
func (m *Banana) MarginalCDF(variable int, x float64) float64 {
	if variable == 0 {
		x /= bananaLength
	}
	if variable != 1 {
		return phi(lanes.Vec{x})[0]
	}
	return normalMeanOf(func(z lanes.Vec) lanes.Vec {
		for i := range z {
			z[i] = x - m.bend(z[i])
		}
		return phi(z)
	})
}
