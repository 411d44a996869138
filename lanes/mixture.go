package lanes

import "math"

// A Mixture is a weighted sum of normals that all lanes share.
type Mixture struct {
	normals *Normals
	// heights are the log densities at the means, and weighted adds the log weights.
	heights, weighted []float64
	// correlated is 0 if every covariance is diagonal, and 1 otherwise.
	correlated int
}

// NewMixture returns the mixture of the normals of a single lane, with their weights.
func NewMixture(normals *Normals) *Mixture {
	heights := NewMat(normals.Count, 1)
	Heights(heights, normals.Mat, normals.Dimension)
	m := &Mixture{normals: normals, heights: heights.data}
	for k, height := range m.heights {
		constant := math.FMA(-0.5*float64(normals.Dimension), LogTwoPi, LogOf(normals.Weight(k)[0]))
		m.weighted = append(m.weighted, height+constant)
	}
	if normals.correlated() {
		m.correlated = 1
	}
	return m
}

// LogDensity sets dst to the log density at x. The scratch has the shape of x.
func (m *Mixture) LogDensity(dst Vec, x, scratch *Mat) {
	logMixture(dst, x, scratch, m.normals.data, m.weighted, m.correlated)
}

// Likeliest sets dst to the component with the highest density at x, weights aside.
// The scratch has the shape of x.
func (m *Mixture) Likeliest(dst Vec, x, scratch *Mat) {
	likeliest(dst, x, scratch, m.normals.data, m.heights, m.correlated)
}

// Draw puts an independent draw in each lane of x.
func (m *Mixture) Draw(x *Mat, random *Streams) {
	u, z := NewMat(1, x.width), NewMat(x.rows, x.width)
	random.Uniforms(u)
	random.Normals(z)
	// One lane at a time, so that the normals need not be copied to every lane.
	point, noise, first := NewMat(x.rows, 1), NewMat(x.rows, 1), Vec{0}
	var weights []float64
	var means, normals []*Mat
	for k := range m.normals.Count {
		weights, means, normals = append(weights, m.normals.Weight(k)[0]), append(means, m.normals.Mean(k)), append(normals, m.normals.Range(k, k+1).Mat)
	}
	for lane, rest := range u.data {
		k := 0
		for ; k < len(weights)-1 && rest >= weights[k]; k++ {
			rest -= weights[k]
		}
		z.Column(noise.data[:0], lane)
		Walk(point, means[k], noise, normals[k], first, 1)
		x.SetColumn(lane, point.data)
	}
}
