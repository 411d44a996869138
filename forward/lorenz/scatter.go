package lorenz

import "math"

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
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
