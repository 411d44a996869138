package forward

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("funnel", "Neal's funnel: the first variable is the log variance of the others.",
		func() Model { return &Funnel{Dimension: 2, Scale: 3} })
}

// Funnel is Neal's (2003) funnel: x₁ ~ N(0, scale²), and each other variable is N(0, exp x₁).
type Funnel struct {
	Dimension int     `json:"dimension" min:"2" max:"1000" help:"The number of variables."`
	Scale     float64 `json:"scale" min:"0.001" max:"30" help:"The standard deviation of the first variable."`
}

// Target implements [Model].
func (m *Funnel) Target() (Target, error) { return m, nil }

// Variables implements [Target].
func (m *Funnel) Variables() []string { return numbered(m.Dimension) }

// Traits implements [Described].
func (*Funnel) Traits() Traits { return inKernels }

// Open implements [Target].
func (m *Funnel) Open(lanes.Replicates) (Density, error) {
	constant := math.FMA(-0.5*lanes.LogTwoPi, float64(m.Dimension), -lanes.LogOf(m.Scale))
	return smooth{
		func(dst lanes.Vec, x *lanes.Mat) { lanes.Funnel(dst, x, m.Scale*m.Scale, constant) },
		func(dst, x *lanes.Mat) { kernel.FunnelGradient(dst, x, m.Scale*m.Scale) },
	}, nil
}

// Moments implements [Truth].
func (m *Funnel) Moments() (mean, variance []float64) {
	variance = slices.Repeat([]float64{lanes.ExpOf(m.Scale * m.Scale / 2)}, m.Dimension)
	variance[0] = m.Scale * m.Scale
	return make([]float64, m.Dimension), variance
}

// Draw implements [Exact].
func (m *Funnel) Draw(x *lanes.Mat, random *lanes.Streams) {
	random.Normals(x)
	sd := lanes.NewVec(x.Width(), 0)
	lanes.Affine(x.Row(0), x.Row(0), m.Scale, 0)
	lanes.Affine(sd, x.Row(0), 0.5, 0)
	lanes.Exp(sd, sd)
	for i := 1; i < m.Dimension; i++ {
		lanes.Mul(x.Row(i), x.Row(i), sd)
	}
}

// MarginalDensity implements [Marginal].
func (m *Funnel) MarginalDensity(variable int, x float64) float64 {
	if variable == 0 {
		return normalDensity(x, m.Scale*m.Scale)
	}
	return normalMean(func(z float64) float64 { return normalDensity(x, lanes.ExpOf(m.Scale*z)) })
}

// MarginalCDF implements [Cumulative].
func (m *Funnel) MarginalCDF(variable int, x float64) float64 {
	if variable == 0 {
		return phi(lanes.Vec{x / m.Scale})[0]
	}
	return normalMeanOf(func(z lanes.Vec) lanes.Vec {
		lanes.Affine(z, z, -m.Scale/2, 0)
		lanes.Exp(z, z)
		lanes.Affine(z, z, x, 0)
		return phi(z)
	})
}
