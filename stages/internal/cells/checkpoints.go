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
	return spaced(burnIn+fewestKept, iterations, count)
}

// spaced is like Checkpoints, from first on if there is room.
func spaced(first, iterations, count int) []int {
	first = min(first, iterations-count+1)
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

// SetLength gives a shard, which has its burn-in, so many checkpoints and its length, and checks what it keeps.
// The length counts evaluations if the shard has a budget, and else iterations.
func SetLength(shard *chains.Shard, length, checkpoints int) error {
	kept, unit, first := length-shard.BurnIn, "iterations", shard.BurnIn+fewestKept
	if shard.Budget {
		// A step may take many evaluations.
		unit, first = "evaluations", max(first, shard.BurnIn+kept/20)
	}
	switch {
	case kept <= 0:
		return setting.Errorf("burn_in", "is %d, which keeps none of the %d %s; make it smaller than %[3]s", shard.BurnIn, length, unit)
	case checkpoints > kept:
		return setting.Errorf("checkpoints", "is %d, but only %d %s follow the burn-in; give fewer", checkpoints, kept, unit)
	case shard.Keep.Draws && shard.Keep.Thin > kept:
		return setting.At("keep", setting.Errorf("thin", "is %d, which writes none of the %d %s after the burn-in; make it smaller", shard.Keep.Thin, kept, unit))
	}
	if shard.Keep.Replicates == 0 || shard.Keep.Replicates > shard.Count {
		shard.Keep.Replicates = shard.Count
	}
	shard.Checkpoints = spaced(first, length, checkpoints)
	return nil
}
