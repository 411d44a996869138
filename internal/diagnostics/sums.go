package diagnostics

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// partialSums is the number of sums that run side by side. It is the same on every processor, and so are the bits.
const partialSums = 32

func sum(x lanes.Vec) float64 {
	var parts [partialSums]float64
	whole := len(x) - len(x)%partialSums
	kernel.AddRows(parts[:], x[:whole].Fold(partialSums))
	return sumInOrder(parts[:]) + sumInOrder(x[whole:])
}

// dot returns Σxᵢyᵢ over the length of x.
func dot(x, y lanes.Vec) float64 {
	var parts [partialSums]float64
	whole := len(x) - len(x)%partialSums
	kernel.AddProducts(parts[:], x[:whole].Fold(partialSums), y[:whole].Fold(partialSums))
	return sumInOrder(parts[:]) + lanes.Dot(x[whole:], y[whole:])
}

func sumInOrder(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}
