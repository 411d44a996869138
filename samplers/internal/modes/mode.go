package modes

import (
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/state"
)

// A Point is a place, and the log density there.
type Point struct {
	X          []float64
	LogDensity float64
}

// A Mode is a normal approximation of the density around a point, with the Cholesky factor of its covariance.
type Mode struct {
	Point
	Factor Cholesky
	// LogMass estimates the log of the density's integral there, up to a constant.
	LogMass float64
}

// Standard returns the mode of the standard normal in d dimensions.
func Standard(d int) Mode {
	return Mode{Point: Point{X: make([]float64, d)}, Factor: linalg.Identity(d)}
}

// Standardise sets z to E⁻¹(x - μ), for the mode's place μ and factor E.
func (m Mode) Standardise(z, x []float64) {
	copy(z, x)
	linalg.AddScaled(z, -1, m.X)
	m.Factor.solve(z)
}

// At returns μ + E·z.
func (m Mode) At(z []float64) []float64 { return linalg.Step(m.X, 1, m.Factor.Times(z)) }

// Code implements [state.Value].
func (m *Mode) Code(c *state.Coder) {
	c.Slices(&m.X)
	c.Floats(&m.LogDensity, &m.LogMass)
	state.List(c, (*linalg.Matrix)(&m.Factor), func(axis *[]float64, c *state.Coder) { c.Slices(axis) })
}
