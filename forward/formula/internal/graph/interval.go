package graph

import "math"

// An Interval is the numbers from Low to High, both included. Knowing that an
// argument cannot leave its domain saves checking it at every evaluation.
type Interval struct{ Low, High float64 }

// Reals holds every number.
var Reals = Interval{math.Inf(-1), math.Inf(1)}

var (
	nonNegative = Interval{0, math.Inf(1)}
	unit        = Interval{0, 1}
)

// between takes an end that is NaN for one that is unknown.
func between(low, high float64) Interval {
	if math.IsNaN(low) || math.IsNaN(high) {
		return Reals
	}
	return Interval{low, high}
}

func (a Interval) finite() bool { return !math.IsInf(a.Low, 0) && !math.IsInf(a.High, 0) }

func (a Interval) plus(b Interval) Interval { return between(a.Low+b.Low, a.High+b.High) }

func (a Interval) minus(b Interval) Interval { return a.plus(Interval{-b.High, -b.Low}) }

func (a Interval) times(b Interval) Interval {
	product := func(x, y float64) float64 {
		if x == 0 || y == 0 {
			return 0
		}
		return float64(x * y)
	}
	p, q, r, s := product(a.Low, b.Low), product(a.Low, b.High), product(a.High, b.Low), product(a.High, b.High)
	return Interval{min(p, q, r, s), max(p, q, r, s)}
}

func (a Interval) over(b Interval) Interval {
	if b.Low < 0 {
		return Reals
	}
	return a.times(Interval{1 / b.High, 1 / math.Abs(b.Low)})
}

// ifNonNegative is the bounds of a result that is not negative unless an argument is.
func ifNonNegative(args ...*Node) Interval {
	if hull(args...).Low >= 0 {
		return nonNegative
	}
	return Reals
}

func hull(nodes ...*Node) Interval {
	h := nodes[0].Bounds
	for _, n := range nodes {
		h = Interval{min(h.Low, n.Bounds.Low), max(h.High, n.Bounds.High)}
	}
	return h
}
