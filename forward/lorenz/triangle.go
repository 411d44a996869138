package lorenz

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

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
