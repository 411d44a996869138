package lanes

import (
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel/description"
)

// Normals holds several normal distributions for each lane. Each has a weight, a
// mean and a covariance, which is kept factored so that a rank-one change, a draw
// and a density all cost O(d²).
type Normals struct {
	*Mat
	Count, Dimension int
}

// NewNormals returns count normals whose covariances are not yet set.
func NewNormals(count, dimension, width int) *Normals {
	return &Normals{NewMat(count*description.NormalRows(dimension), width), count, dimension}
}

// NormalsFrom reads count normals from one lane's column.
func NormalsFrom(column []float64, count, dimension int) *Normals {
	return &Normals{&Mat{column, len(column), 1}, count, dimension}
}

// Range returns the normals from first up to, but without, end. It shares n's memory.
func (n *Normals) Range(first, end int) *Normals {
	rows := description.NormalRows(n.Dimension)
	return &Normals{n.Slice(first*rows, end*rows), end - first, n.Dimension}
}

// Clone returns a copy of n.
func (n *Normals) Clone() *Normals { return &Normals{n.Mat.Clone(), n.Count, n.Dimension} }

// Lane returns a copy of one lane's normals.
func (n *Normals) Lane(lane int) *Normals {
	return NormalsFrom(n.Column(nil, lane), n.Count, n.Dimension)
}

// row returns the index of one of the rows of normal k.
func (n *Normals) row(k, i int) int { return k*description.NormalRows(n.Dimension) + i }

// Weight returns the weight of normal k. It shares n's memory.
func (n *Normals) Weight(k int) Vec { return n.Row(n.row(k, description.WeightRow)) }

// Mean returns the mean of normal k. It shares n's memory.
func (n *Normals) Mean(k int) *Mat {
	first := n.row(k, description.MeanRow)
	return n.Slice(first, first+n.Dimension)
}

// Divisor returns what the factored matrix of normal k is divided by to give its
// covariance. It shares n's memory.
func (n *Normals) Divisor(k int) Vec { return n.Row(n.row(k, description.DivisorRow)) }

// Refactor makes divisor the divisor of normal k, and leaves its covariance as it is.
func (n *Normals) Refactor(k int, divisor float64) {
	precisions := n.Range(k, k+1).Slice(description.MeanRow+n.Dimension, description.MeanRow+2*n.Dimension)
	old := n.Divisor(k)
	Affine(old, old, 1/divisor, 0)
	for i := range n.Dimension {
		Mul(precisions.Row(i), precisions.Row(i), old)
	}
	old.Fill(divisor)
}

// ErrIndefinite is the error for a matrix that cannot be a covariance.
var ErrIndefinite = errors.New("is not positive definite; every variance must be above 0, and no combination of the variables may have a variance of 0 or less")

// SetCovariance gives normal k the covariance whose d×d entries, row by row, each lane holds.
func (n *Normals) SetCovariance(k int, entries *Mat) error {
	normal := n.Range(k, k+1)
	factor(normal.Mat, entries, n.Dimension)
	if slices.ContainsFunc(normal.data, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		return ErrIndefinite
	}
	return nil
}

// SetFactor gives normal k of one lane the covariance E·Eᵀ, from the columns of the
// lower triangular E. Unlike forming that product, it loses no precision.
func (n *Normals) SetFactor(k, lane int, columns [][]float64) {
	d := n.Dimension
	normal := n.Range(k, k+1)
	normal.Row(description.DivisorRow)[lane] = 1
	for j, column := range columns {
		normal.Row(description.MeanRow + d + j)[lane] = 1 / (column[j] * column[j])
		for i := j + 1; i < d; i++ {
			normal.Row(description.MeanRow + 2*d + i*(i-1)/2 + j)[lane] = column[i] / column[j]
		}
	}
}

// ShareCovariance gives normal k, in every lane, the covariance of a normal of a single lane.
func (n *Normals) ShareCovariance(k int, one *Normals) {
	n.Divisor(k).Fill(one.Divisor(0)[0])
	for i := description.MeanRow + n.Dimension; i < one.rows; i++ {
		n.Row(n.row(k, i)).Fill(one.data[i])
	}
}

// FirstVariance returns the variance of normal k's first variable, which takes no unfactoring.
func (n *Normals) FirstVariance(k int) Vec {
	variance := NewVec(n.width, 1)
	Div(variance, variance, n.Row(n.row(k, description.MeanRow+n.Dimension)))
	Div(variance, variance, n.Divisor(k))
	return variance
}

// Covariance returns the d×d entries of normal k's covariance, row by row.
func (n *Normals) Covariance(k int) *Mat {
	entries := NewMat(n.Dimension*n.Dimension, n.width)
	unfactor(entries, n.Range(k, k+1).Mat, n.Dimension)
	return entries
}

// Variances returns the diagonal of normal k's covariance.
func (n *Normals) Variances(k int) *Mat {
	entries, diagonal := n.Covariance(k), NewMat(n.Dimension, n.width)
	for i := range n.Dimension {
		copy(diagonal.Row(i), entries.Row(i*n.Dimension+i))
	}
	return diagonal
}

// Coincide reports whether normals j and k differ in nothing but their weights.
func (n *Normals) Coincide(j, k int) bool {
	shape := func(k int) []float64 { return n.Range(k, k+1).data[description.DivisorRow*n.width:] }
	return slices.Equal(shape(j), shape(k))
}
