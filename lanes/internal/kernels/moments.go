package kernels

import "math"

// Absorb adds the point x to each normal, with that normal's weight. A normal's
// L·D·Lᵀ grows by the change in its scatter matrix, and its divisor becomes
// (prior + max(n - lost, 0))/scale, where n is its total weight. The scratch has 2d rows.
func Absorb(normals, x, weights, scratch []Lane, lost []float64, prior, scale float64) {
	d := len(x)
	need(weights, len(lost))
	need(normals, len(lost)*NormalRows(d))
	need(scratch, 2*d)
	for k, weight := range weights {
		if some(weight > 0) {
			normal := nth(normals, k, d)
			before := normal[WeightRow]
			after := before + weight
			share := weight / greater(after, smallestNormal)
			normal[WeightRow] = after
			normal[DivisorRow] = pick(weight > 0, (prior+greater(after-lost[k], 0))*(1/scale), normal[DivisorRow])
			addRankOne(normal, x, share, before*share, scratch)
		}
	}
}

// addRankOne adds weight·vvᵀ to L·D·Lᵀ, where v = x - mean, and moves the mean by
// share·v. This is method C2 of Gill, Golub, Murray and Saunders (1974), whose
// divisions do not wait for one another.
func addRankOne(normal, x []float64, share, weight float64, scratch []float64) {
	mean, precision, lower := parts(normal, len(x))
	solved, gain := scratch, scratch[len(x):]
	t, at := 1.0, 0
	for i := range x {
		v := x[i] - mean[i]
		mean[i] = math.FMA(share, v, mean[i])
		row := lower[at:][:i]
		for j, l := range row {
			v = math.FMA(-l, solved[j], v)
			row[j] = math.FMA(gain[j], v, l)
		}
		solved[i] = v
		p := weight * precision[i] * v
		shrunk := t * precision[i]
		t = math.FMA(p, v, t)
		inverse := 1 / t
		gain[i], precision[i] = p*inverse, shrunk*inverse
		at += i
	}
}
