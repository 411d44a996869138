package forward

import (
	"math"
	"slices"
	"sync"

	"github.com/roadrunner/roadrunner/lanes"
)

func normalDensity(deviation, variance float64) float64 {
	return lanes.ExpOf(-0.5*deviation*deviation/variance) / math.Sqrt(2*math.Pi*variance)
}

// phi replaces each z by the probability that a standard normal is below it, and returns z.
func phi(z lanes.Vec) lanes.Vec {
	lanes.LogPhi(z, z)
	lanes.Exp(z, z)
	return z
}

// normalRule holds the nodes and weights of the trapezoid rule for a mean over a standard normal.
// It is exact to rounding once its steps are shorter than the function's features.
var normalRule = sync.OnceValues(func() (nodes, weights lanes.Vec) {
	const reach, steps = 8, 2048
	for i := -steps; i <= steps; i++ {
		z := float64(i) * reach / steps
		nodes, weights = append(nodes, z), append(weights, normalDensity(z, 1)*reach/steps)
	}
	return nodes, weights
})

// normalMean returns the mean of f(z) for a standard normal z.
func normalMean(f func(z float64) float64) float64 {
	return normalMeanOf(func(z lanes.Vec) lanes.Vec {
		for i := range z {
			z[i] = f(z[i])
		}
		return z
	})
}

// normalMeanOf is [normalMean] for a function that takes all the nodes at once, and may overwrite them.
func normalMeanOf(f func(z lanes.Vec) lanes.Vec) float64 {
	nodes, weights := normalRule()
	return lanes.Dot(weights, f(slices.Clone(nodes)))
}
