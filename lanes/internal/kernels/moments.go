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
	d := len(x)
	mean, precision, lower := parts(normal, d)
	solved, gain := scratch, scratch[d:]
	t := 1.0
	if odd(d) > 0 {
		t = finishRow(precision, solved, gain, 0, deviate(mean, x, 0, share), weight, t)
	}
	for pair := range d / 2 {
		i, rowV, rowW := pairOfRows(lower, pair, d)
		v, w := deviate(mean, x, i, share), deviate(mean, x, i+1, share)
		for j := range i {
			s, g := solved[j], gain[j]
			v, w = eliminate(rowV, j, v, s, g), eliminate(rowW, j, w, s, g)
		}
		t = finishRow(precision, solved, gain, i, v, weight, t)
		t = finishRow(precision, solved, gain, i+1, eliminate(rowW, i, w, v, gain[i]), weight, t)
	}
}

// deviate returns x[i] - mean[i], and moves the mean by that share of it.
func deviate(mean, x []float64, i int, share float64) float64 {
	m := mean[i]
	v := x[i] - m
	mean[i] = math.FMA(share, v, m)
	return v
}

// eliminate takes column j out of a row's v, and updates that entry of L.
func eliminate(row []float64, j int, v, solved, gain float64) float64 {
	l := row[j]
	v = math.FMA(-l, solved, v)
	row[j] = math.FMA(gain, v, l)
	return v
}

// finishRow completes row i, whose entry of L⁻¹v is v. It returns t = 1 + weight·Σ v²/D so far.
func finishRow(precision, solved, gain []float64, i int, v, weight, t float64) float64 {
	old := precision[i]
	p := weight * old * v
	next := math.FMA(p, v, t)
	inverse := 1 / next
	solved[i], gain[i], precision[i] = v, p*inverse, t*old*inverse
	return next
}
