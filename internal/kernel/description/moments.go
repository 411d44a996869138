package description

import "math"

// RankOneUpdate adds the point x to each normal, with that normal's weight. A normal's
// L·D·Lᵀ grows by the change in its scatter matrix, and its divisor becomes
// (prior + max(n - lostDegrees, 0))/scale, where n is its total weight. The scratch has 2d rows.
func RankOneUpdate(normals, x, weights, scratch []Lane, lostDegrees []float64, prior, scale float64) {
	d := len(x)
	oftenSmall(d)
	need(weights, len(lostDegrees))
	need(normals, len(lostDegrees)*NormalRows(d))
	need(scratch, 2*d)
	for k, weight := range weights {
		if some(weight > 0) {
			normal := nth(normals, k, d)
			before := normal[WeightRow]
			after := before + weight
			share := weight / greater(after, smallestNormal)
			normal[WeightRow] = after
			normal[DivisorRow] = pick(weight > 0, (prior+greater(after-lostDegrees[k], 0))*(1/scale), normal[DivisorRow])
			addRankOne(normal, x, share, before*share, scratch)
		}
	}
}

// addRankOne adds weight·vvᵀ to L·D·Lᵀ, where v = x - mean, and moves the mean by
// share·v. This is method C2 of Gill, Golub, Murray and Saunders (1974): with
// u = L⁻¹v and t_i = 1 + weight·Σ_{j≤i} u_j²/D_j, D_i grows by t_i/t_{i-1}, and
// column i of L has the gain weight·u_i/(D_i·t_i).
func addRankOne(normal, x []float64, share, weight float64, scratch []float64) {
	d := len(x)
	mean, precision, lower := fields(normal, d)
	solved, gain := scratch, scratch[d:]
	t := 1.0
	if odd(d) > 0 {
		u := deviate(mean, x, 0, share)
		p := weight * precision[0] * u
		t = math.FMA(p, u, 1)
		inverse := 1 / t
		solved[0], gain[0], precision[0] = u, p*inverse, precision[0]*inverse
	}
	for pair := range d / 2 {
		i, rowU, rowV := pairOfRows(lower, pair, d)
		u, v := deviate(mean, x, i, share), deviate(mean, x, i+1, share)
		for j := range i {
			s, g := solved[j], gain[j]
			u, v = eliminate(rowU, j, u, s, g), eliminate(rowV, j, v, s, g)
		}
		v = math.FMA(-rowV[i], u, v)
		p, q := weight*precision[i]*u, weight*precision[i+1]*v
		before, between := t, math.FMA(p, u, t)
		t = math.FMA(q, v, between)
		// One division gives both inverses.
		inverse := 1 / (between * t)
		inverseU, inverseV := inverse*t, inverse*between
		solved[i], gain[i], precision[i] = u, p*inverseU, precision[i]*before*inverseU
		solved[i+1], gain[i+1], precision[i+1] = v, q*inverseV, precision[i+1]*between*inverseV
		rowV[i] = math.FMA(gain[i], v, rowV[i])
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
