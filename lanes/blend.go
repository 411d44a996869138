package lanes

import (
	"github.com/roadrunner/roadrunner/lanes/internal/kernels"
)

// HeavyFreedom is the degrees of freedom of a blend's heavy parts, and
// BlendUniforms the number of uniforms that a move on a blend takes.
const (
	HeavyFreedom  = kernels.HeavyFreedom
	BlendUniforms = kernels.BlendUniforms
)

// SetFactor gives normal k of one lane the covariance E·Eᵀ, from the columns of the
// lower triangular E. Unlike forming that product, it loses no precision.
func (n *Normals) SetFactor(k, lane int, columns [][]float64) {
	d := n.Dimension
	normal := n.Range(k, k+1)
	normal.Row(kernels.DivisorRow)[lane] = 1
	for j, column := range columns {
		normal.Row(kernels.MeanRow + d + j)[lane] = 1 / (column[j] * column[j])
		for i := j + 1; i < d; i++ {
			normal.Row(kernels.MeanRow + 2*d + i*(i-1)/2 + j)[lane] = column[i] / column[j]
		}
	}
}
