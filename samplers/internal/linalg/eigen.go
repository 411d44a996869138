package linalg

import "math"

// Diagonalise makes the symmetric h diagonal by Jacobi's rotations, and rotates the
// columns of the other matrices with it. It leaves the correlations that are under a thousandth.
func Diagonalise(h Matrix, others ...Matrix) {
	const negligible, mostSweeps = 1e-3, 20
	others = append(others, h)
	for sweep, rotated := 0, true; rotated && sweep < mostSweeps; sweep++ {
		rotated = false
		for j := range h {
			for k := range j {
				if !(math.Abs(h[j][k]) > negligible*math.Sqrt(math.Abs(h[j][j]*h[k][k]))) {
					continue
				}
				cotangent := (h[k][k] - h[j][j]) / (2 * h[j][k])
				tangent := math.Copysign(1, cotangent) / (math.Abs(cotangent) + math.Sqrt(math.FMA(cotangent, cotangent, 1)))
				cos := 1 / math.Sqrt(math.FMA(tangent, tangent, 1))
				rotate := func(a, b *float64) { *a, *b = cos*math.FMA(-tangent, *b, *a), cos*math.FMA(tangent, *a, *b) }
				for _, m := range others {
					for i := range m[j] {
						rotate(&m[j][i], &m[k][i])
					}
				}
				for _, row := range h {
					rotate(&row[j], &row[k])
				}
				rotated = true
			}
		}
	}
}
