package stages

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// fewestKept is the number of kept steps at the first checkpoint, if there is room.
const fewestKept = 10

// checkpoints returns count different iterations after the burn-in, evenly spaced
// on a log scale as far as whole numbers allow. The last is always the final one.
func checkpoints(burnIn, iterations, count int) []int {
	first := min(burnIn+fewestKept, iterations-count+1)
	span := lanes.LogOf(float64(iterations) / float64(first))
	var at []int
	for i, earliest := 0, first; i < count-1; i++ {
		ideal := float64(first) * lanes.ExpOf(span*float64(i)/float64(count-1))
		latest := iterations - (count - 1 - i)
		at = append(at, min(max(int(math.Round(ideal)), earliest), latest))
		earliest = at[i] + 1
	}
	return append(at, iterations)
}
