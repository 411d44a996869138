package lorenz

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// A triangle holds the rows of a lower triangular matrix, or of the lower half of a symmetric one.
type triangle []float64

func newTriangle(n int) triangle { return make(triangle, n*(n+1)/2) }

func (t triangle) row(i int) []float64 { return t[i*(i+1)/2:][:i+1] }

// singularShare is the share of a variance below which what is left of it is rounding.
const singularShare = 1e-12

// whiten returns the W with WCWᵀ = I, for the symmetric n×n matrix c. If there
// is none, it returns the first row of c that the earlier rows account for; else n.
func whiten(c triangle, n int) (w triangle, rank int) {
	w, projections := newTriangle(n), make([]float64, n)
	for i := range n {
		for j := range i {
			projections[j] = lanes.Dot(w.row(j), c.row(i))
		}
		variance := c.row(i)[i]
		rest := variance - lanes.Dot(projections[:i], projections)
		if !(rest > singularShare*variance) {
			return w, i
		}
		row, scale := w.row(i), 1/math.Sqrt(rest)
		row[i] = scale
		for j, p := range projections[:i] {
			for k, v := range w.row(j) {
				row[k] -= float64(scale * p * v)
			}
		}
	}
	return w, n
}

// A scatter gathers the mean and covariance of vectors, by Welford's method.
type scatter struct {
	count           float64
	mean, deviation []float64
	squares         triangle
}

func newScatter(n int) *scatter {
	return &scatter{mean: make([]float64, n), deviation: make([]float64, n), squares: newTriangle(n)}
}

func (s *scatter) add(x []float64) {
	s.count++
	for i, v := range x {
		s.deviation[i] = v - s.mean[i]
		s.mean[i] += s.deviation[i] / s.count
		row, after := s.squares.row(i), v-s.mean[i]
		for j, before := range s.deviation[:len(row)] {
			row[j] += float64(after * before)
		}
	}
}

// still is the standard deviation, as a share of 1 + |mean|, below which a quantity is at rest.
const still = 1e-9

// whitening is that of the covariance. A quantity at rest counts as having no variance.
func (s *scatter) whitening() (w triangle, rank int) {
	covariance := newTriangle(len(s.mean))
	for i, square := range s.squares {
		covariance[i] = square / (s.count - 1)
	}
	for i, mean := range s.mean {
		if variance := &covariance.row(i)[i]; math.Sqrt(*variance) < still*(1+math.Abs(mean)) {
			*variance = 0
		}
	}
	return whiten(covariance, len(s.mean))
}
