package forward

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

func normalDensity(deviation, variance float64) float64 {
	return lanes.ExpOf(-0.5*deviation*deviation/variance) / math.Sqrt(2*math.Pi*variance)
}

// normalMean returns the mean of f(z) for a standard normal z. The trapezoid rule
// is exact to rounding once its steps are shorter than f's features.
func normalMean(f func(z float64) float64) float64 {
	const reach, steps = 8, 2048
	sum := 0.0
	for i := -steps; i <= steps; i++ {
		z := float64(i) * reach / steps
		sum = math.FMA(f(z), normalDensity(z, 1), sum)
	}
	return sum * reach / steps
}
