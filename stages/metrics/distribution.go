package metrics

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
)

// A Distribution is a distribution function, which is linear between its knots.
// It jumps where two knots have the same x.
type Distribution struct {
	knots []knot
	// heavy is set if the tails beyond the knots hold a part of the mean that matters.
	heavy bool
}

type knot struct{ x, p float64 }

// Empirical returns the distribution of some finite draws, which it sorts.
func Empirical(draws []float64) *Distribution {
	slices.Sort(draws)
	d, n := &Distribution{}, float64(len(draws))
	for i, x := range draws {
		if i == 0 || x != draws[i-1] {
			d.knots = append(d.knots, knot{x, float64(i) / n}, knot{})
		}
		d.knots[len(d.knots)-1] = knot{x, float64(i+1) / n}
	}
	return d
}

const (
	// tailMass is what a tabulated distribution may leave out on either side. Doubles near 1 resolve little less.
	tailMass = 1e-13
	// An interval between knots is halved if it holds over stepMass, or if a line misses its middle by
	// lineError or by the share tailError of its mass. The last keeps the area under a long tail right.
	stepMass, lineError, tailError = 1.0 / 256, 1e-5, 0.01
)

// TrueMarginal tabulates the distribution of one of a target's variables.
func TrueMarginal(target forward.Cumulative, variable int) *Distribution {
	at := func(x float64) knot { return knot{x, target.MarginalCDF(variable, x)} }
	low, high := at(-1), at(1)
	for low.p > tailMass && low.x > -1e300 {
		low = at(2 * low.x)
	}
	for 1-high.p > tailMass && high.x < 1e300 {
		high = at(2 * high.x)
	}
	d := &Distribution{knots: []knot{{low.x, 0}, low}}
	d.refine(low, high, at)
	d.knots = append(d.knots, knot{high.x, 1})
	// What the tails add to a mean is a few times their mass times their distance.
	lower, upper := d.quantile(0.25), d.quantile(0.75)
	d.heavy = max(low.p*(lower-low.x), (1-high.p)*(high.x-upper)) > 1e-4*(upper-lower)
	return d
}

// refine appends the knots after a, up to b.
func (d *Distribution) refine(a, b knot, at func(x float64) knot) {
	middle, mass := at(float64(a.x/2)+float64(b.x/2)), b.p-a.p
	miss := math.Abs(middle.p - float64((a.p+b.p)/2))
	if coarse := mass > stepMass || miss > lineError || miss > tailError*mass && mass > tailMass; coarse && a.x < middle.x && middle.x < b.x {
		d.refine(a, middle, at)
		d.refine(middle, b, at)
	} else {
		d.knots = append(d.knots, middle, b)
	}
}

// quantile returns the first knot's x that has at least p at or below it.
func (d *Distribution) quantile(p float64) float64 {
	return d.knots[slices.IndexFunc(d.knots, func(k knot) bool { return k.p >= p })].x
}

// distances holds the largest gap between two distribution functions, and the area between them.
type distances struct{ largest, area float64 }

// add takes in a stretch of this width, over which the gap goes linearly from a to b.
func (d *distances) add(width, a, b float64) {
	d.largest = max(d.largest, math.Abs(b))
	switch sum := math.Abs(a) + math.Abs(b); {
	case sum == 0:
	case a*b < 0:
		d.area += float64(width * math.FMA(a, a, float64(b*b)) / (2 * sum))
	default:
		d.area += float64(width * sum / 2)
	}
}

// distances compares the states with their reference, in one pass over both.
func (d *Draws) distances() distances {
	if d.distance != nil && d.measured == d.Reference {
		return *d.distance
	}
	var sum distances
	knots, total := d.Reference.knots, float64(len(d.Chains)*len(d.Chains[0]))
	// The pass has come to the point here of the reference, and the share below of the states.
	here, below, count := knot{math.Inf(-1), 0}, 0.0, 0
	moveTo := func(next knot) {
		sum.add(next.x-here.x, here.p-below, next.p-below)
		here = next
	}
	for x, times := range d.sorted().Distinct() {
		for ; len(knots) > 0 && knots[0].x < x; knots = knots[1:] {
			moveTo(knots[0])
		}
		if len(knots) > 0 && here.x > math.Inf(-1) {
			moveTo(knot{x, math.FMA((x-here.x)/(knots[0].x-here.x), knots[0].p-here.p, here.p)})
		} else {
			moveTo(knot{x, here.p})
		}
		// Both functions may jump at x, and no gap lies between the two jumps.
		for ; len(knots) > 0 && knots[0].x == x; knots = knots[1:] {
			here = knots[0]
		}
		count += times
		below = float64(count) / total
		moveTo(here)
	}
	for _, k := range knots {
		moveTo(k)
	}
	d.distance, d.measured = &sum, d.Reference
	return sum
}
