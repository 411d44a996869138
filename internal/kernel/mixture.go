package kernel

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Mixture is a weighted sum of normals that all lanes share.
type Mixture struct {
	normals *lanes.Normals
	// logConstants are the logs of the normalising constants, and weighted adds the log weights.
	logConstants, weighted []float64
	// correlated is 0 if every covariance is diagonal, and 1 otherwise.
	correlated int
}

// NewMixture returns the mixture of the normals of a single lane, with their weights.
func NewMixture(normals *lanes.Normals) *Mixture {
	logConstants := lanes.NewMat(normals.Count, 1)
	LogConstants(logConstants, normals.Mat, normals.Dimension)
	m := &Mixture{normals: normals, logConstants: logConstants.Flat()}
	for k, logConstant := range m.logConstants {
		constant := math.FMA(-0.5*float64(normals.Dimension), lanes.LogTwoPi, lanes.LogOf(normals.Weight(k)[0]))
		m.weighted = append(m.weighted, logConstant+constant)
	}
	if correlated(normals) {
		m.correlated = 1
	}
	return m
}

// LogDensity sets dst to the log density at x. The scratch has the shape of x.
func (m *Mixture) LogDensity(dst lanes.Vec, x, scratch *lanes.Mat) {
	NormalMixtureLogDensity(dst, x, scratch, m.normals.Flat(), m.weighted, m.correlated)
}

// Gradient sets dst to the gradient of the log density at x. The scratch has the shape of x.
func (m *Mixture) Gradient(dst, x, scratch *lanes.Mat) {
	NormalMixtureGradient(dst, x, scratch, m.normals.Flat(), m.weighted, m.correlated)
}

// Likeliest sets dst to the component with the highest density at x, weights aside.
// The scratch has the shape of x.
func (m *Mixture) Likeliest(dst lanes.Vec, x, scratch *lanes.Mat) {
	Likeliest(dst, x, scratch, m.normals.Flat(), m.logConstants, m.correlated)
}

// Draw puts an independent draw in each lane of x.
func (m *Mixture) Draw(x *lanes.Mat, random *lanes.Streams) {
	u, z := lanes.NewMat(1, x.Width()), lanes.NewMat(x.Rows(), x.Width())
	random.Uniforms(u)
	random.Normals(z)
	// One lane at a time, so that the normals need not be copied to every lane.
	point, noise, first := lanes.NewMat(x.Rows(), 1), lanes.NewMat(x.Rows(), 1), lanes.Vec{0}
	var weights []float64
	var means, normals []*lanes.Mat
	for k := range m.normals.Count {
		weights, means, normals = append(weights, m.normals.Weight(k)[0]), append(means, m.normals.Mean(k)), append(normals, m.normals.Range(k, k+1).Mat)
	}
	for lane, rest := range u.Flat() {
		k := 0
		for ; k < len(weights)-1 && rest >= weights[k]; k++ {
			rest -= weights[k]
		}
		z.Column(noise.Flat()[:0], lane)
		Walk(point, means[k], noise, normals[k], first, 1)
		x.SetColumn(lane, point.Flat())
	}
}

// correlated reports whether any covariance is not diagonal.
func correlated(normals *lanes.Normals) bool {
	for k := range normals.Count {
		normal := normals.Range(k, k+1)
		lower := normal.Slice(description.MeanRow+2*normals.Dimension, normal.Rows()).Flat()
		if slices.ContainsFunc(lower, func(x float64) bool { return x != 0 }) {
			return true
		}
	}
	return false
}
