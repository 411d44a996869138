package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

// A Cholesky is the Cholesky factor E of the covariance E·Eᵀ: a lower triangular
// matrix with a positive diagonal. Its columns are called its axes.
type Cholesky linalg.Matrix

// Times returns E·z.
func (e Cholesky) Times(z []float64) []float64 {
	x := make([]float64, len(e))
	for j, axis := range e {
		linalg.AddScaled(x[j:], z[j], axis[j:])
	}
	return x
}

// mahalanobis returns the squared Mahalanobis distance |E⁻¹(y - x)|².
func (e Cholesky) mahalanobis(x, y []float64) float64 {
	v := linalg.Difference(y, x)
	e.solve(v)
	return lanes.Dot(v, v)
}

// solve replaces v by E⁻¹·v.
func (e Cholesky) solve(v []float64) {
	for j, axis := range e {
		v[j] /= axis[j]
		linalg.AddScaled(v[j+1:], -v[j], axis[j+1:])
	}
}

// Condition returns the vectors z, each projected so that E·z is 0 in the fixed coordinates.
func (e Cholesky) Condition(fixed []int, zs linalg.Matrix) linalg.Matrix {
	var rows linalg.Matrix
	for _, i := range fixed {
		rows = append(rows, linalg.Row(e, i))
	}
	rows = append(rows, linalg.Clone(zs)...)
	for k, row := range rows[:len(fixed)] {
		for _, later := range rows[k+1:] {
			linalg.AddScaled(later, -lanes.Dot(later, row)/lanes.Dot(row, row), row)
		}
	}
	return rows[len(fixed):]
}

// Covariance returns the covariance of the coordinates i and j, given the fixed ones.
func (e Cholesky) Covariance(i, j int, fixed []int) float64 {
	rows := e.Condition(fixed, linalg.Matrix{linalg.Row(e, i), linalg.Row(e, j)})
	return lanes.Dot(rows[0], rows[1])
}

// SD returns the standard deviation of coordinate i, given the fixed ones.
func (e Cholesky) SD(i int, fixed []int) float64 { return math.Sqrt(e.Covariance(i, i, fixed)) }

// solveTransposed returns E⁻ᵀ·v.
func (e Cholesky) solveTransposed(v []float64) []float64 {
	u := make([]float64, len(e))
	for j, axis := range slices.Backward(e) {
		u[j] = (v[j] - lanes.Dot(axis[j+1:], u[j+1:])) / axis[j]
	}
	return u
}

// Divide replaces E by E·F⁻¹.
func (e Cholesky) Divide(f Cholesky) {
	for j, axis := range slices.Backward(e) {
		for k := j + 1; k < len(e); k++ {
			linalg.AddScaled(axis[k:], -f[j][k], e[k][k:])
		}
		linalg.Scale(axis, 1/f[j][j])
	}
}

// LogDet returns ln det E.
func (e Cholesky) LogDet() float64 {
	sum := 0.0
	for j, axis := range e {
		sum += lanes.LogOf(axis[j])
	}
	return sum
}

// Resolution is the share of a coordinate below which finite differences along it are mostly rounding.
const Resolution = 1e-6

// degenerate reports whether an axis is under the share Resolution of its coordinate of x, or of 1.
func (e Cholesky) degenerate(x []float64) bool {
	for j, axis := range e {
		if axis[j] < Resolution*max(math.Abs(x[j]), 1) {
			return true
		}
	}
	return false
}

// nearIdentity reports whether dividing by the factor changes no axis by more than a factor of 2.
func (e Cholesky) nearIdentity() bool {
	for j, axis := range e {
		if axis[j] < 0.5 || axis[j] > 2 {
			return false
		}
	}
	return true
}

// dampedFactor returns the lower triangular F with FᵀF = H + λI, for the least of
// λ = 10⁻⁶, 10⁻⁵, ... that leaves every pivot above λ/2.
func dampedFactor(h linalg.Matrix) Cholesky {
	for damping := 1e-6; ; damping *= 10 {
		if f := Factorise(h, damping); f != nil {
			return f
		}
	}
}

// Factorise is Cholesky's method from the last row up. It returns nil if a pivot is too small.
func Factorise(h linalg.Matrix, damping float64) Cholesky {
	f := linalg.Identity(len(h))
	for i, row := range slices.Backward(h) {
		below := f[i][i+1:]
		pivot := row[i] + damping - lanes.Dot(below, below)
		if pivot < damping/2 {
			return nil
		}
		f[i][i] = math.Sqrt(pivot)
		for j := range i {
			f[j][i] = (row[j] - lanes.Dot(below, f[j][i+1:])) / f[i][i]
		}
	}
	return f
}
