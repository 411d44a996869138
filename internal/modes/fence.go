package modes

import (
	"math"
	"slices"
)

const (
	// A fence first lies margin beyond the starts and the dispersed points.
	margin = 1
	// It moves out only where the log density is within abyss of the highest so far. Twice as far
	// out, a term such as ln(1 + eˣ) has then not reached the x = 709 at which eˣ overflows.
	abyss = 300
)

// A fence keeps a search from points so absurd that they could crash a user's program.
type fence struct {
	lower, upper []float64
	highest      Point
}

func newFence(starts []Point) *fence {
	d := len(starts[0].X)
	f := &fence{slices.Repeat([]float64{-Dispersal - margin}, d), slices.Repeat([]float64{Dispersal + margin}, d), starts[0]}
	for _, start := range starts {
		f.note(start)
		for i, v := range start.X {
			f.lower[i], f.upper[i] = min(f.lower[i], v-margin), max(f.upper[i], v+margin)
		}
	}
	return f
}

func (f *fence) note(p Point) {
	if p.LogDensity > f.highest.LogDensity {
		f.highest = Point{slices.Clone(p.X), p.LogDensity}
	}
}

// guard returns the log density at x, or -Inf if that lies beyond an abyss. It looks along the
// way there from the highest point, where that meets the fence, and then twice as far each time.
func (f *fence) guard(x []float64, logDensity func([]float64) float64) float64 {
	from, way, t := f.highest, difference(x, f.highest.X), 1.0
	for i, v := range way {
		if x[i] < f.lower[i] || x[i] > f.upper[i] {
			t = min(t, max(min(f.upper[i]-from.X[i], from.X[i]-f.lower[i]), margin)/math.Abs(v))
		}
	}
	for ; t > 0 && t < 1; t *= 2 {
		here := slices.Clone(from.X)
		if addTo(here, t, way); logDensity(here) < from.LogDensity-abyss {
			return math.Inf(-1)
		}
		for i, v := range way {
			reach := math.Abs(2 * t * v)
			f.lower[i], f.upper[i] = min(f.lower[i], from.X[i]-float64(reach)), max(f.upper[i], from.X[i]+float64(reach))
		}
	}
	p := Point{x, logDensity(x)}
	f.note(p)
	return p.LogDensity
}
