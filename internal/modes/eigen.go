package modes

import "math"

// diagonalise makes the symmetric h diagonal by Jacobi's rotations, and turns the
// axes of the frames with it. It leaves the correlations that are under a thousandth.
func diagonalise(h Frame, frames ...Frame) {
	const negligible, mostSweeps = 1e-3, 20
	frames = append(frames, h)
	for sweep, turned := 0, true; turned && sweep < mostSweeps; sweep++ {
		turned = false
		for j := range h {
			for k := range j {
				if !(math.Abs(h[j][k]) > negligible*math.Sqrt(math.Abs(h[j][j]*h[k][k]))) {
					continue
				}
				cotangent := (h[k][k] - h[j][j]) / (2 * h[j][k])
				tangent := math.Copysign(1, cotangent) / (math.Abs(cotangent) + math.Sqrt(math.FMA(cotangent, cotangent, 1)))
				cos := 1 / math.Sqrt(math.FMA(tangent, tangent, 1))
				turn := func(a, b *float64) { *a, *b = cos*math.FMA(-tangent, *b, *a), cos*math.FMA(tangent, *a, *b) }
				for _, f := range frames {
					for i := range f[j] {
						turn(&f[j][i], &f[k][i])
					}
				}
				for _, row := range h {
					turn(&row[j], &row[k])
				}
				turned = true
			}
		}
	}
}
