package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// FalseWins is the chance that a contest of equals has any loser.
const FalseWins = 0.05

// Power is the chance of seeing the smallest change that is called detectable.
const Power = 0.9

// A Duel compares two entrants of a contest on the replicates that both have.
type Duel struct {
	// Tied says that the means differ by no more than chance allows.
	Tied bool
	// Needed is how many replicates would break the tie if the means stayed as they are. It may be infinite.
	Needed float64
}

// Contest tests the paired replicates of two out of so many entrants. The data chose
// the best, so [FalseWins] is shared among all ordered pairs (Bonferroni).
//
// Half goes to a t test of the differences. An error that is a hundredfold spreads a
// hundredfold too, and hides from that test, so the other half goes to one of the logarithms.
func Contest(a, b []float64, entrants int) Duel {
	level, gap := FalseWins/float64(entrants*(entrants-1))/2, Difference(a, b)
	shift := math.Abs(gap.Mean) / gap.SD
	switch {
	case math.IsNaN(shift):
		return Duel{true, math.Inf(1)}
	case gap.chance() < level || twofoldChance(a, b) < level:
		return Duel{}
	}
	return Duel{true, max(ReplicatesNeeded(shift, level), float64(gap.Count+1))}
}

// chance is the one-sided p-value of a mean of 0.
func (e Estimate) chance() float64 { return twoSided(e.Mean/e.MCSE, float64(e.Count-1)) / 2 }

// twofoldChance is the p-value of the paired logarithms of two series that are not negative. Those
// speak of geometric means, so it is 1 unless the means themselves differ twofold in the same direction.
func twofoldChance(a, b []float64) float64 {
	logs := make([]float64, min(len(a), len(b)))
	for i := range logs {
		if min(a[i], b[i]) < 0 {
			return 1
		}
		logs[i] = math.Log(a[i] / b[i])
	}
	ratio, typical := math.Log2(Average(a).Mean/Average(b).Mean), Average(logs)
	if !(math.Abs(ratio) >= 1 && ratio*typical.Mean > 0 && typical.SD >= 0) {
		return 1
	}
	return typical.chance()
}

// ReplicatesNeeded gives a one-sided t test at this level its [Power], if each
// replicate shifts by so many standard deviations (Guenther 1981).
func ReplicatesNeeded(shift, level float64) float64 {
	critical := -distuv.UnitNormal.Quantile(level)
	root := (critical + distuv.UnitNormal.Quantile(Power)) / shift
	return math.Ceil(math.FMA(root, root, float64(critical*critical/2)))
}
