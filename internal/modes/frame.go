package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A Frame is the columns, or axes, of a lower triangular matrix E with a positive
// diagonal. It stands for the covariance E·Eᵀ. Its arithmetic is written out because
// gonum's rounds differently on different processors.
type Frame [][]float64

func unitFrame(d int) Frame {
	f := make(Frame, d)
	for j := range f {
		f[j] = make([]float64, d)
		f[j][j] = 1
	}
	return f
}

func (f Frame) clone() Frame {
	c := make(Frame, len(f))
	for j, axis := range f {
		c[j] = slices.Clone(axis)
	}
	return c
}

// times returns E·z.
func (f Frame) times(z []float64) []float64 {
	x := make([]float64, len(f))
	for j, axis := range f {
		addTo(x[j:], z[j], axis[j:])
	}
	return x
}

// distance returns |E⁻¹(y - x)|².
func (f Frame) distance(x, y []float64) float64 {
	v := difference(y, x)
	for j, axis := range f {
		v[j] /= axis[j]
		addTo(v[j+1:], -v[j], axis[j+1:])
	}
	return lanes.Dot(v, v)
}

// given returns the vectors z, changed least so that E·z is 0 in the fixed coordinates.
func (f Frame) given(fixed []int, zs Frame) Frame {
	var rows Frame
	for _, i := range fixed {
		rows = append(rows, f.row(i))
	}
	rows = append(rows, zs.clone()...)
	for k, row := range rows[:len(fixed)] {
		for _, later := range rows[k+1:] {
			addTo(later, -lanes.Dot(later, row)/lanes.Dot(row, row), row)
		}
	}
	return rows[len(fixed):]
}

// sd returns the standard deviation of coordinate i, given the fixed ones.
func (f Frame) sd(i int, fixed []int) float64 {
	rest := f.given(fixed, Frame{f.row(i)})[0]
	return math.Sqrt(lanes.Dot(rest, rest))
}

func (f Frame) row(i int) (row []float64) {
	for _, axis := range f {
		row = append(row, axis[i])
	}
	return row
}

// solveTransposed returns E⁻ᵀ·v.
func (f Frame) solveTransposed(v []float64) []float64 {
	u := make([]float64, len(f))
	for j, axis := range slices.Backward(f) {
		u[j] = (v[j] - lanes.Dot(axis[j+1:], u[j+1:])) / axis[j]
	}
	return u
}

// divide replaces E by E·F⁻¹.
func (f Frame) divide(by Frame) {
	for j, axis := range slices.Backward(f) {
		for k := j + 1; k < len(f); k++ {
			addTo(axis[k:], -by[j][k], f[k][k:])
		}
		scale(axis, 1/by[j][j])
	}
}

func (f Frame) logVolume() float64 {
	sum := 0.0
	for j, axis := range f {
		sum += lanes.LogOf(axis[j])
	}
	return sum
}

// pinch is the share of a coordinate below which differences along it are mostly rounding.
const pinch = 1e-6

// pinched reports whether an axis is under the share pinch of its coordinate of x, or of 1.
func (f Frame) pinched(x []float64) bool {
	for j, axis := range f {
		if axis[j] < pinch*max(math.Abs(x[j]), 1) {
			return true
		}
	}
	return false
}

// nearUnit reports whether dividing by the frame changes no axis by a factor of 2.
func (f Frame) nearUnit() bool {
	for j, axis := range f {
		if axis[j] < 0.5 || axis[j] > 2 {
			return false
		}
	}
	return true
}

// dampedFactor returns the lower triangular F with FᵀF = H + λI, for the least of
// λ = 10⁻⁶, 10⁻⁵, ... that leaves every pivot above λ/2.
func dampedFactor(h [][]float64) Frame {
	for damping := 1e-6; ; damping *= 10 {
		if f := factor(h, damping); f != nil {
			return f
		}
	}
}

// factor is Cholesky's method from the last row up. It returns nil if a pivot is too small.
func factor(h [][]float64, damping float64) Frame {
	f := unitFrame(len(h))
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

// addTo adds t·v to x.
func addTo(x []float64, t float64, v []float64) {
	for i := range x {
		x[i] = math.FMA(t, v[i], x[i])
	}
}

// difference returns x - y.
func difference(x, y []float64) []float64 {
	v := slices.Clone(x)
	addTo(v, -1, y)
	return v
}

func scale(x []float64, t float64) {
	for i := range x {
		x[i] *= t
	}
}
