package description

import "math"

// BananaGradient sets dst to the gradient of [Banana].
func BananaGradient(dst, x []Lane, b, variance float64) {
	need(dst, len(x))
	for i, v := range x {
		dst[i] = -v
	}
	straightened := math.FMA(b, math.FMA(x[0], x[0], -variance), x[1])
	dst[0], dst[1] = -x[0]*math.FMA(b+b, straightened, 1/variance), -straightened
}

// FunnelGradient sets dst to the gradient of [Funnel].
func FunnelGradient(dst, x []Lane, variance float64) {
	need(dst, len(x))
	precision := exp(-x[0])
	for i, v := range x {
		dst[i] = -precision * v
	}
	dst[0] = math.FMA(0.5, math.FMA(dot(x[1:], x[1:]), precision, -float64(len(x)-1)), -x[0]/variance)
}

// StudentTGradient sets dst to the gradient of [StudentT].
func StudentTGradient(dst, x, scratch []Lane, normal []float64, df float64) {
	need(normal, NormalRows(len(x)))
	need(dst, len(x))
	need(scratch, len(x))
	q := score(scratch, x, normal, 1)
	weight := (df + float64(len(x))) / (df + q)
	for i, v := range scratch {
		dst[i] = weight * v
	}
}

// NormalMixtureGradient sets dst to the gradient of [NormalMixtureLogDensity]: the mean of
// the normals' own, weighted by their densities.
func NormalMixtureGradient(dst, x, scratch []Lane, normals, logConstants []float64, correlated int) {
	need(normals, len(logConstants)*NormalRows(len(x)))
	need(dst, len(x))
	need(scratch, len(x))
	top, sum := math.FMA(-0.5, score(dst, x, normals, correlated), logConstants[0]), 1.0
	for k := 1; k < len(logConstants); k++ {
		newTop, rescale, term := raise(top, math.FMA(-0.5, score(scratch, x, nth(normals, k, len(x)), correlated), logConstants[k]))
		top, sum = newTop, math.FMA(sum, rescale, term)
		share := term / sum
		for i, v := range scratch {
			dst[i] = math.FMA(share, v-dst[i], dst[i])
		}
	}
}

// score sets dst to the gradient of a normal's log density at x, and returns the [distance] from its mean.
func score(dst, x, normal []float64, correlated int) float64 {
	mean, precision, lower := fields(normal, len(x))
	for i, v := range x {
		dst[i] = v - mean[i]
	}
	// If the normal is correlated, this leaves L⁻¹(x - mean) in dst.
	q := distance(x, mean, normal, dst, correlated)
	for i, v := range dst {
		dst[i] = -v * (precision[i] * normal[DivisorRow])
	}
	for done := range len(x) * correlated {
		i := len(x) - 1 - done
		solved := dst[i]
		for j, l := range lower[i*(i-1)/2:][:i] {
			dst[j] = math.FMA(-l, solved, dst[j])
		}
	}
	return q
}
