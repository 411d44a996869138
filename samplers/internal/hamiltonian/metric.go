// Package hamiltonian holds the parts that the samplers with gradients share: the metric with
// its dynamics, and the adaptation of the metric and of the step size.
package hamiltonian

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Point is a point of phase space in each lane. Its fields are rows of its record.
type Point struct {
	Record      *lanes.Mat
	LogDensity  lanes.Vec
	X, Gradient *lanes.Mat
	// Motion holds Momentum and then Velocity. Both are those of x divided by the metric's scales.
	Motion, Momentum, Velocity *lanes.Mat
	// Position holds all but the motion.
	Position *lanes.Mat
}

// NewPoint returns zeros in d dimensions.
func NewPoint(d, width int) *Point {
	m := lanes.NewMat(1+4*d, width)
	part := func(first, end int) *lanes.Mat { return m.Slice(1+first*d, 1+end*d) }
	return &Point{m, m.Row(0), part(0, 1), part(1, 2), part(2, 4), part(2, 3), part(3, 4), m.Slice(0, 1+2*d)}
}

// A Metric has the inverse mass matrix S·(I + Σ (λ_j - 1)·v_j·v_jᵀ)·S in each lane, with the
// scales S, directions v and variances λ of that lane's [Shape].
type Metric struct {
	scales  *lanes.Mat
	batches []batch
}

// A batch holds as many directions as a kernel takes. A lane that has fewer has zeros.
type batch struct {
	directions *lanes.Mat
	// toVelocity holds λ - 1, and toMomentum 1/√λ - 1.
	toVelocity, toMomentum *lanes.Mat
}

// NewMetric returns the metric of a shape for each lane.
func NewMetric(shapes []Shape) *Metric {
	const size = description.StretchRank
	d, width := len(shapes[0].Scales), len(shapes)
	m := &Metric{scales: lanes.NewMat(d, width)}
	for lane, s := range shapes {
		m.scales.SetColumn(lane, s.Scales)
		for j, direction := range s.Directions {
			if j/size == len(m.batches) {
				m.batches = append(m.batches, batch{lanes.NewMat(size*d, width), lanes.NewMat(size, width), lanes.NewMat(size, width)})
			}
			b, variance := m.batches[j/size], s.Variances[j]
			b.toVelocity.Row(j % size)[lane], b.toMomentum.Row(j % size)[lane] = variance-1, 1/math.Sqrt(variance)-1
			for i, v := range direction {
				b.directions.Row(i*size + j%size)[lane] = v
			}
		}
	}
	return m
}

// Refresh gives z a momentum p ~ N(0, M), from standard normals.
func (m *Metric) Refresh(z *Point, normals *lanes.Mat) {
	copy(z.Momentum.Flat(), normals.Flat())
	for _, b := range m.batches {
		kernel.Stretch(z.Momentum, z.Momentum, b.directions, b.toMomentum)
	}
}

// velocity returns M⁻¹p, in z's velocity or, if that is the same, in its momentum.
func (m *Metric) velocity(z *Point) *lanes.Mat {
	v := z.Momentum
	for _, b := range m.batches {
		kernel.Stretch(z.Velocity, v, b.directions, b.toVelocity)
		v = z.Velocity
	}
	return v
}

// Kick adds step·∇ln π(x) to the momentum. A lane whose step is 0 is left alone.
func (m *Metric) Kick(z *Point, step lanes.Vec) {
	kernel.EulerStep(z.Momentum, z.Gradient, m.scales, step)
}

// Drift adds step·M⁻¹p to x. A lane whose step is 0 is left alone.
func (m *Metric) Drift(z *Point, step lanes.Vec) {
	kernel.EulerStep(z.X, m.velocity(z), m.scales, step)
}

// Energy sets dst = pᵀM⁻¹p/2 - ln π(x), or +Inf where that is undefined, and brings z's velocity up to date.
func (m *Metric) Energy(dst lanes.Vec, z *Point) {
	copy(z.Velocity.Flat(), m.velocity(z).Flat())
	kernel.Energy(dst, z.Momentum, z.Velocity, z.LogDensity)
}
