package gate

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
)

const (
	// power is the chance of seeing the change that a finding calls detectable.
	power = stats.Power
	// gross is a factor by which no mean may worsen, however few replicates carry it.
	gross = 1000
)

// A trial is one metric of one cell or pool, ready to be tested.
type trial struct {
	Key
	rule
	pairs
	// cells holds the trials that a pool is made of.
	cells []trial
}

func (t trial) spends() bool { return t.gated && t.changed }

func (t trial) judge(falseAlarms, family float64) Finding {
	before, after := t.means()
	f := plain(t.Key, Unchanged, before, after)
	if !t.changed && !math.IsNaN(before) {
		return f
	}
	// Each side has half of the chance. A pool's values are scaled within each
	// cell, so their ranks are not independent, and only a cell has two tests.
	level, isCell := falseAlarms/family/2, t.cells == nil
	if isCell {
		level /= 2
	}
	mean, size := t.testMean(), magnitude(t.baseline)
	f.Change, f.Detectable = mean.Mean/size, mean.detectable(level)/size
	significant := mean.chance() < level || isCell && t.rankChance(mean.Mean) < level
	switch {
	case significant && t.improved():
		f.Verdict = Improved
	case significant:
		f.Verdict = Regressed
	case !mean.testable():
		f.Verdict = Untested
	case isCell && t.large(mean.Mean, stats.FalseAlarms/family/2) && !t.improved():
		f.Verdict, f.Detail = Inconclusive, wouldDecide(mean.Mean/mean.SD, level, mean.Count)
	default:
		f.Verdict = Agrees
	}
	return t.allow(f)
}

// means returns the two runs' means, which for a pool are averaged over its cells.
func (t trial) means() (baseline, candidate float64) {
	a, b := t.baseline, t.candidate
	if t.cells != nil {
		a, b = make([]float64, len(t.cells)), make([]float64, len(t.cells))
		for i, cell := range t.cells {
			a[i], b[i] = cell.means()
		}
	}
	return meanOf(a), meanOf(b)
}

// improved is whether the mean moved the better way, by however little.
func (t trial) improved() bool {
	before, after := meanOf(t.baseline), meanOf(t.candidate)
	switch t.better {
	case results.Lower:
		return after < before
	case results.Higher:
		return after > before
	case results.NearZero:
		return math.Abs(after) < math.Abs(before)
	default:
		return false
	}
}

// large is whether a change is at least twofold, and either gross
// or beyond the noise of the ratio. A few wild replicates inflate the spread as
// much as the mean, and so hide from Student's t however wild they are.
func (t trial) large(change, level float64) bool {
	before, after := magnitude(t.baseline), magnitude(t.candidate)
	if t.better == results.Higher && after < before {
		before, after = after, before
	}
	if before == 0 || math.Abs(change) < before {
		return false
	}
	return after > gross*before || t.ratioChance(after/before) < level
}

// wouldDecide says how many replicates would, if each shifts by so many standard deviations.
func wouldDecide(shift, level float64, replicates int) string {
	return fmt.Sprintf("%.0f replicates in each run would decide", max(stats.ReplicatesNeeded(shift, level), float64(replicates+1)))
}
