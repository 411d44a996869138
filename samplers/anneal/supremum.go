package anneal

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// edge is a logit within 10⁻⁶ of a bound.
const edge = 14

// Each coordinate tries these values in turn, in each of the search's sweeps.
var grid = []float64{-edge, -2, -1, 0, 1, 2, edge}

const gridSweeps = 2

// growing is the factor by which |H| must rise beyond the edge to count as unbounded.
const growing = 1.01

// SupremumEvaluations is the cost of [Energy.Supremum] in d dimensions.
func SupremumEvaluations(d int) int { return 3 * gridSweeps * len(grid) * d }

// Supremum estimates sup |H| over a compact space, from below, on all the data of
// the block's first lane. It is +Inf if |H| keeps growing towards the bounds.
func (e Energy) Supremum(b *samplers.Block) (float64, error) {
	density, space := b.Target.Density(), b.Target.Space()
	var err error
	if e.Observations > 0 {
		if density, err = density.(forward.Estimator).Estimate(e.Observations, e.Block); err != nil {
			return 0, err
		}
	}
	x, outside, value := b.Mat(len(space.Names())), b.Vec(), b.Vec()
	size := func(u []float64) float64 {
		space.Unconstrained().Forward(x, outside, lanes.Repeat(u, b.Width))
		if err != nil || math.IsInf(outside[0], 0) {
			return 0
		}
		if err = density.Evaluate(value, x); math.IsNaN(value[0]) {
			return math.Inf(1)
		}
		return math.Abs(value[0])
	}
	largest := 0.0
	for _, from := range []float64{0, -edge, edge} {
		u := slices.Repeat([]float64{from}, b.Dimension)
		here := climbGrid(u, size)
		for i := range u {
			if math.Abs(u[i]) == edge {
				u[i] *= 2
			}
		}
		if size(u) > growing*here {
			return math.Inf(1), err
		}
		largest = max(largest, here)
	}
	return largest, err
}

// climbGrid moves u, one coordinate at a time, to where f is largest, and returns that value.
func climbGrid(u []float64, f func([]float64) float64) (largest float64) {
	for sweep := range gridSweeps * len(u) {
		i := sweep % len(u)
		best := u[i]
		for _, u[i] = range grid {
			if value := f(u); value > largest {
				best, largest = u[i], value
			}
		}
		u[i] = best
	}
	return largest
}
