package cells

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// fewestKept is the number of kept steps at the first checkpoint, if there is room.
const fewestKept = 10

// Checkpoints returns count different iterations after the burn-in, evenly spaced
// on a log scale as far as whole numbers allow. The last is always the final one.
func Checkpoints(burnIn, iterations, count int) []int {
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

// SetLength gives a shard, which has its burn-in, so many iterations and checkpoints, and checks what it keeps.
func SetLength(shard *chains.Shard, iterations, checkpoints int) error {
	kept := iterations - shard.BurnIn
	switch {
	case kept <= 0:
		return setting.Errorf("burn_in", "is %d, which keeps none of the %d iterations; make it smaller than iterations", shard.BurnIn, iterations)
	case checkpoints > kept:
		return setting.Errorf("checkpoints", "is %d, but only %d iterations follow the burn-in; give fewer", checkpoints, kept)
	case shard.Keep.Draws && shard.Keep.Thin > kept:
		return setting.At("keep", setting.Errorf("thin", "is %d, which writes none of the %d iterations after the burn-in; make it smaller", shard.Keep.Thin, kept))
	}
	if shard.Keep.Replicates == 0 || shard.Keep.Replicates > shard.Count {
		shard.Keep.Replicates = shard.Count
	}
	shard.Checkpoints = Checkpoints(shard.BurnIn, iterations, checkpoints)
	return nil
}
