package description

import "math"

// ProductRows is the number of sums that RingProducts keeps for a piece of a ring.
const ProductRows = 5

// RingProducts takes in the next sample x of a ring, which has one spare row, and
// adds each Xₖ to its total. For each piece of n sites it adds to five sums: Xₖ²,
// XₖXₖ₊₁, and the last sample's Xₖ times Xₖ, Xₖ₋₁ and Xₖ₊₁. Then x becomes the last sample.
func RingProducts(sums, totals, last, x []Lane, pieces, n, arcs int) {
	sites := pieces * n
	need(sums, pieces*ProductRows)
	need(totals, sites)
	need(last, sites)
	need(x, sites+1)
	x[sites] = afterArc(x[0], arcs)
	behind, here := beforeArc(x[sites-1], arcs), x[0]
	for piece := range pieces {
		sum := sums[piece*ProductRows:]
		square, side, lag, lagBehind, lagAhead := sum[0], sum[1], sum[2], sum[3], sum[4]
		for k := piece * n; k < piece*n+n; k++ {
			ahead, was := x[1:][k], last[k]
			square = math.FMA(here, here, square)
			side = math.FMA(here, ahead, side)
			lag = math.FMA(was, here, lag)
			lagBehind = math.FMA(was, behind, lagBehind)
			lagAhead = math.FMA(was, ahead, lagAhead)
			totals[k] += here
			last[k] = here
			behind = here
			here = ahead
		}
		sum[0], sum[1], sum[2], sum[3], sum[4] = square, side, lag, lagBehind, lagAhead
	}
}

// WhitenedSquare sets dst = |Wx|², for a lower triangular W that is given row by row.
func WhitenedSquare(dst *Lane, x []Lane, lower []float64) {
	need(lower, len(x)*(len(x)+1)/2)
	sum, at := 0.0, 0
	for i := range x {
		v := 0.0
		for j, w := range lower[at:][:i+1] {
			v = math.FMA(w, x[j], v)
		}
		sum = math.FMA(v, v, sum)
		at += i + 1
	}
	*dst = sum
}
