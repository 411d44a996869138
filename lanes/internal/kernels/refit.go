package kernels

import "math"

// These kernels fit a mixture of normals q to a target π, from points that were
// drawn from a third density g.

// Attribute sets shares to each normal's share of q(y), and fitWeight to q(y)/g(y),
// up to limit. Heights holds the normals' log densities at their means, weights included.
func Attribute(shares []Lane, fitWeight *Lane, y []Lane, logG Lane, normals, heights, scratch []Lane, limit float64) {
	needMixture(y, normals, heights, scratch)
	need(shares, len(heights))
	for k := range heights {
		shares[k] = logComponent(y, normals, heights, scratch, k, 1, 1)
	}
	weight := exp(normalise(shares) - logG)
	*fitWeight = pick(weight > 0x1p-100, lesser(weight, limit), 0)
}

// Level sets b = min(limit, s·π/g) from the logs of π/g, with s such that b has the
// same sum as a. It reports how far they differ: Σ|b-a| / 2Σa and Σ(b-a)² / Σa.
func Level(b []Lane, distance, squares *Lane, a, logRatios []Lane, limit float64) {
	need(a, len(b))
	need(logRatios, len(b))
	top, total := math.Inf(-1), smallestNormal
	for i, v := range logRatios {
		top, total = greater(v, top), total+a[i]
	}
	for i, v := range logRatios {
		b[i] = pick(v-top > -400, exp(v-top), 0)
	}
	// The log of s is found by halving (-8, 120).
	logScale, reach := 56.0, 32.0
	for range 14 {
		scale, sum := exp(logScale), 0.0
		for _, v := range b {
			sum += lesser(scale*v, limit)
		}
		logScale += pick(sum < total, reach, -reach)
		reach *= 0.5
	}
	scale, apart, squared := exp(logScale), 0.0, 0.0
	for i, v := range b {
		b[i] = pick(scale*v > 0x1p-100, lesser(scale*v, limit), 0)
		apart += math.Abs(b[i] - a[i])
		squared = math.FMA(b[i]-a[i], b[i]-a[i], squared)
	}
	*distance, *squares = lesser(0.5*apart/total, 1), lesser(squared/total, limit)
}

// Split sets the first half of dst to a times each share, and the second to b times each.
func Split(dst, shares []Lane, a, b Lane) {
	need(dst, 2*len(shares))
	for k, share := range shares {
		dst[k], dst[len(shares)+k] = a*share, b*share
	}
}

// Anchor makes a normal the moments of count states, ready to Absorb more.
func Anchor(normal []Lane, count Lane, d int) {
	need(normal, NormalRows(d))
	_, precision, _ := parts(normal, d)
	for i := range d {
		precision[i] *= normal[DivisorRow] / count
	}
	normal[WeightRow], normal[DivisorRow] = count, count
}

// Transport changes a normal in the way that turns the moments a into the moments b.
// Both began as the normal itself, counting for anchor states. With C for Cholesky
// factors, C becomes C_b·C_a⁻¹·C. Its diagonal, the mean and the weight need less
// evidence, so their old values count for scaleAnchor, meanAnchor and weightAnchor states.
// It overwrites b.
func Transport(normal, a, b, scratch []Lane, anchor, scaleAnchor Lane, meanAnchor, weightAnchor, leastWeight float64, d int) {
	need(normal, NormalRows(d))
	need(a, NormalRows(d))
	need(b, NormalRows(d))
	need(scratch, d)
	mean, precision, lower := parts(normal, d)
	meanA, precisionA, lowerA := parts(a, d)
	meanB, precisionB, lowerB := parts(b, d)
	seenA, seenB := a[WeightRow]-anchor, b[WeightRow]-anchor
	normal[WeightRow] = greater(normal[WeightRow]*(seenB+weightAnchor)/(seenA+weightAnchor), leastWeight)
	gainA, gainB := a[WeightRow]/(seenA+meanAnchor), b[WeightRow]/(seenB+meanAnchor)
	// From here on, precisionB holds the diagonal of C_b·C_a⁻¹.
	for i := range d {
		mean[i] += math.FMA(gainB, meanB[i]-mean[i], gainA*(mean[i]-meanA[i]))
		old := precision[i] * normal[DivisorRow]
		scatterA, scatterB := old/precisionA[i], old/precisionB[i]
		precisionB[i] = math.Sqrt(scatterB * a[DivisorRow] / (scatterA * b[DivisorRow]))
		precision[i] *= (scatterA - anchor + scaleAnchor) * (seenB + scaleAnchor) / ((scatterB - anchor + scaleAnchor) * (seenA + scaleAnchor))
	}
	// Column j of the unit triangle goes through L_a⁻¹, that diagonal, and L_b.
	for j := range d {
		column := scratch
		column[j] = 1
		for i := j + 1; i < d; i++ {
			row := i * (i - 1) / 2
			v := lower[row+j]
			for k := j; k < i; k++ {
				v = math.FMA(-lowerA[row+k], column[k], v)
			}
			column[i] = v
		}
		for i := j; i < d; i++ {
			column[i] *= precisionB[i] / precisionB[j]
		}
		for i := j + 1; i < d; i++ {
			row := i * (i - 1) / 2
			v := column[i]
			for k := j; k < i; k++ {
				v = math.FMA(lowerB[row+k], column[k], v)
			}
			lower[row+j] = v
		}
	}
}
