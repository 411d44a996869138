package description

import "math"

// These kernels fit a mixture of normals q to a target π, from points that were
// drawn from a third density g. The numbers in brackets are those of the equations in
// docs/default-sampler-method.md.

// EStep sets the normals' responsibilities for y under q, and the importance weight
// a = q(y)/g(y), truncated at limit (9). The logs of the normalising constants include the weights.
func EStep(responsibilities []Lane, a *Lane, y []Lane, logG Lane, normals, logConstants, scratch []Lane, limit float64) {
	needMixture(y, normals, logConstants, scratch)
	need(responsibilities, len(logConstants))
	for k := range logConstants {
		responsibilities[k] = logComponent(y, normals, logConstants, scratch, k, 1, 1)
	}
	weight := exp(softmax(responsibilities) - logG)
	*a = pick(weight > 0x1p-100, lesser(weight, limit), 0)
}

// TruncatedWeights sets the importance weights b = min(limit, c·π/g) from the logs of π/g,
// with c such that b has the same sum as a (9). It reports how far they differ (10):
// totalVariation = Σ|b-a| / 2Σa and noise = Σ(b-a)² / Σa.
func TruncatedWeights(b []Lane, totalVariation, noise *Lane, a, logRatios []Lane, limit float64) {
	need(a, len(b))
	need(logRatios, len(b))
	top, total := math.Inf(-1), smallestNormal
	for i, v := range logRatios {
		top, total = greater(v, top), total+a[i]
	}
	for i, v := range logRatios {
		b[i] = pick(v-top > -400, exp(v-top), 0)
	}
	// The log of c is found by bisection of (-8, 120).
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
	*totalVariation, *noise = lesser(0.5*apart/total, 1), lesser(squared/total, limit)
}

// ScaleResponsibilities sets the first half of dst to a times each responsibility,
// and the second to b times each.
func ScaleResponsibilities(dst, responsibilities []Lane, a, b Lane) {
	need(dst, 2*len(responsibilities))
	for k, r := range responsibilities {
		dst[k], dst[len(responsibilities)+k] = a*r, b*r
	}
}

// SetPseudoCount makes a normal the moments of count points, to which [RankOneUpdate] can add more.
func SetPseudoCount(normal []Lane, count Lane, d int) {
	need(normal, NormalRows(d))
	_, precision, _ := fields(normal, d)
	for i := range d {
		precision[i] *= normal[DivisorRow] / count
	}
	normal[WeightRow], normal[DivisorRow] = count, count
}

// Pseudo-counts are a record of how many points each parameter of a normal counts for (11).
const (
	WeightCountRow = iota
	MeanCountRow
	ScaleCountRow
	CorrelationCountRow
	PseudoCountRows
)

// MStep changes a normal in the way that turns the moments a into the moments b (13).
// Both began as the normal itself, with the pseudo-count of the correlations. With C for
// Cholesky factors, C becomes C_b·C_a⁻¹·C. Its diagonal, the mean and the weight need
// fewer points, so they have pseudo-counts of their own. It overwrites b.
func MStep(normal, a, b, pseudoCounts, scratch []Lane, leastWeight float64, d int) {
	need(pseudoCounts, PseudoCountRows)
	need(normal, NormalRows(d))
	need(a, NormalRows(d))
	need(b, NormalRows(d))
	need(scratch, d)
	mean, precision, lower := fields(normal, d)
	meanA, precisionA, lowerA := fields(a, d)
	meanB, precisionB, lowerB := fields(b, d)
	weightCount, meanCount := pseudoCounts[WeightCountRow], pseudoCounts[MeanCountRow]
	scaleCount, correlationCount := pseudoCounts[ScaleCountRow], pseudoCounts[CorrelationCountRow]
	seenA, seenB := a[WeightRow]-correlationCount, b[WeightRow]-correlationCount
	normal[WeightRow] = greater(normal[WeightRow]*(seenB+weightCount)/(seenA+weightCount), leastWeight)
	gainA, gainB := a[WeightRow]/(seenA+meanCount), b[WeightRow]/(seenB+meanCount)
	// From here on, precisionB holds the diagonal of C_b·C_a⁻¹.
	for i := range d {
		mean[i] += math.FMA(gainB, meanB[i]-mean[i], gainA*(mean[i]-meanA[i]))
		old := precision[i] * normal[DivisorRow]
		scatterA, scatterB := old/precisionA[i], old/precisionB[i]
		precisionB[i] = math.Sqrt(scatterB * a[DivisorRow] / (scatterA * b[DivisorRow]))
		precision[i] *= (scatterA - correlationCount + scaleCount) * (seenB + scaleCount) / ((scatterB - correlationCount + scaleCount) * (seenA + scaleCount))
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
