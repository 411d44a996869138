package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

const (
	// A trust region first reaches margin beyond the starts and the dispersed points.
	margin = 1
	// It grows only where the log density is within largestDrop of the highest so far. Twice as far
	// out, a term such as ln(1 + eˣ) has then not reached the x = 709 at which eˣ overflows.
	largestDrop = 300
)

// A trustRegion is a box that keeps a search from points so absurd that they could crash a user's program.
type trustRegion struct {
	lower, upper []float64
	highest      Point
}

func newTrustRegion(starts []Point) *trustRegion {
	d := len(starts[0].X)
	r := &trustRegion{slices.Repeat([]float64{-Dispersal - margin}, d), slices.Repeat([]float64{Dispersal + margin}, d), starts[0]}
	for _, start := range starts {
		r.keepIfHighest(start)
		for i, v := range start.X {
			r.lower[i], r.upper[i] = min(r.lower[i], v-margin), max(r.upper[i], v+margin)
		}
	}
	return r
}

func (r *trustRegion) keepIfHighest(p Point) {
	if p.LogDensity > r.highest.LogDensity {
		r.highest = Point{slices.Clone(p.X), p.LogDensity}
	}
}

// evaluate returns the log density at x, or -Inf if it falls by more than largestDrop on the line there from the
// highest point. It tests that line near the edge of the box and then twice as far each time, and grows the box as it goes.
func (r *trustRegion) evaluate(x []float64, logDensity func([]float64) float64) float64 {
	from, direction, t := r.highest, linalg.Difference(x, r.highest.X), 1.0
	for i, v := range direction {
		if x[i] < r.lower[i] || x[i] > r.upper[i] {
			t = min(t, max(min(r.upper[i]-from.X[i], from.X[i]-r.lower[i]), margin)/math.Abs(v))
		}
	}
	for ; t > 0 && t < 1; t *= 2 {
		if logDensity(linalg.Step(from.X, t, direction)) < from.LogDensity-largestDrop {
			return math.Inf(-1)
		}
		for i, v := range direction {
			radius := math.Abs(2 * t * v)
			r.lower[i], r.upper[i] = min(r.lower[i], from.X[i]-float64(radius)), max(r.upper[i], from.X[i]+float64(radius))
		}
	}
	p := Point{x, logDensity(x)}
	r.keepIfHighest(p)
	return p.LogDensity
}
