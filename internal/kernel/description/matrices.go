package description

import "math"

// These kernels hold a matrix row by row. They take four rows at a time, whose
// sums hide each other's latency and share the loads of the other factor.

// products returns Σ xₖyₖ over the entries of y.
func products(x, y []float64) float64 {
	sum := 0.0
	for k, factor := range y {
		sum = math.FMA(x[k], factor, sum)
	}
	return sum
}

// fourProducts is products for four rows of x, which lie stride apart.
func fourProducts(x []float64, stride int, y []float64) (a, b, c, d float64) {
	second, third, fourth := x[stride:], x[2*stride:], x[3*stride:]
	a, b, c, d = 0.0, 0.0, 0.0, 0.0
	for k, factor := range y {
		a = math.FMA(x[k], factor, a)
		b = math.FMA(second[k], factor, b)
		c = math.FMA(third[k], factor, c)
		d = math.FMA(fourth[k], factor, d)
	}
	return a, b, c, d
}

// substituteFour sets entry j of four rows x of length n to (xⱼ - Σ xₖyₖ)·scale.
func substituteFour(x []float64, n, j int, y []float64, scale float64) {
	a, b, c, d := fourProducts(x, n, y)
	x[j] = (x[j] - a) * scale
	x[n+j] = (x[n+j] - b) * scale
	x[2*n+j] = (x[2*n+j] - c) * scale
	x[3*n+j] = (x[3*n+j] - d) * scale
}

// MultiplyByTranspose sets dst = x·yᵀ, for x of m rows and y of n rows, each with k entries.
func MultiplyByTranspose(dst, x, y []Lane, m, n, k int) {
	need(dst, m*n)
	need(x, m*k)
	need(y, n*k)
	for block := range m / 4 {
		out := dst[4*block*n:]
		for j := range n {
			out[j], out[n+j], out[2*n+j], out[3*n+j] = fourProducts(x[4*block*k:], k, y[j*k:][:k])
		}
	}
	for i := m / 4 * 4; i < m; i++ {
		for j := range n {
			dst[i*n+j] = products(x[i*k:], y[j*k:][:k])
		}
	}
}

// Cholesky sets the lower triangle of l so that l·lᵀ is the n×n matrix whose lower triangle
// is given, row by row. Above it, l must hold zeros. If the matrix is not positive
// definite, the last entry of l is NaN. The scratch has n rows.
func Cholesky(l, triangle, scratch []Lane) {
	n := len(scratch)
	need(l, n*n)
	need(triangle, n*(n+1)/2)
	for i := range n {
		row := l[i*n:]
		for j, entry := range triangle[i*(i+1)/2:][:i+1] { //nolint:staticcheck // A kernel cannot call copy.
			row[j] = entry
		}
	}
	odd := n - n/4*4
	factorDiagonalBlock(l, triangle, scratch, 0, odd)
	for block := range n / 4 {
		first := odd + 4*block
		for j := range first {
			substituteFour(l[first*n:], n, j, l[j*n:][:j], scratch[j])
		}
		for j := first; j < first+4; j++ {
			substituteFour(l[first*n:], n, j, l[j*n:][:first], 1)
		}
		factorDiagonalBlock(l, triangle, scratch, first, first+4)
	}
}

// factorDiagonalBlock finishes the rows of l from first up to end, from which the columns
// before first have been taken out. It keeps the reciprocals of the diagonal in inverses.
func factorDiagonalBlock(l, triangle, inverses []float64, first, end int) {
	n := len(inverses)
	for i := first; i < end; i++ {
		row := l[i*n:]
		for j := first; j < i; j++ {
			row[j] = (row[j] - products(row[first:], l[j*n:][first:j])) * inverses[j]
		}
		pivot := row[i] - products(row[first:], row[first:i])
		// A pivot within rounding of 0 belongs to a singular matrix.
		root := math.Sqrt(pick(pivot > 0x1p-50*triangle[i*(i+3)/2], pivot, math.NaN()))
		row[i], inverses[i] = root, 1/root
		for j := i + 1; j < end; j++ {
			row[j] = 0
		}
	}
}

// SolveLower replaces each of the m rows b of x by l⁻¹b. It reads the lower triangle
// of the n×n matrix l. The scratch has n rows.
func SolveLower(x, l, scratch []Lane, m int) {
	n := len(scratch)
	need(l, n*n)
	need(x, m*n)
	for j := range n {
		scratch[j] = 1 / l[j*n+j]
	}
	for block := range m / 4 {
		for j := range n {
			substituteFour(x[4*block*n:], n, j, l[j*n:][:j], scratch[j])
		}
	}
	for i := m / 4 * 4; i < m; i++ {
		row := x[i*n:]
		for j := range n {
			row[j] = (row[j] - products(row, l[j*n:][:j])) * scratch[j]
		}
	}
}

// CholeskyAdjoint sets s to twice the adjoint of the symmetric n×n matrix l·lᵀ, given lᵀ and
// the adjoint of l. That is the symmetric s for which s·l has the adjoint's lower triangle.
func CholeskyAdjoint(s, transposed, adjoint []Lane, n int) {
	need(s, n*n)
	need(transposed, n*n)
	need(adjoint, n*n)
	for below := range n {
		j := n - 1 - below
		row, column, inverse := s[j*n:], transposed[j*n+j+1:][:below], 1/transposed[j*n+j]
		for block := range below / 4 {
			i := j + 1 + 4*block
			row[i], row[i+1], row[i+2], row[i+3] = fourProducts(s[i*n+j+1:], n, column)
		}
		for i := j + 1 + below/4*4; i < n; i++ {
			row[i] = products(s[i*n+j+1:], column)
		}
		for i := j + 1; i < n; i++ {
			entry := (adjoint[i*n+j] - row[i]) * inverse
			row[i], s[i*n+j] = entry, entry
		}
		row[j] = (adjoint[j*n+j] - products(row[j+1:], column)) * inverse
	}
}
