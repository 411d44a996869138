package gate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/stats"
)

// A tally counts the replicates of each run that have some trouble.
type tally struct {
	Key
	rule
	baseline, candidate Share
}

func (t tally) spends() bool { return t.gated && t.baseline.value() != t.candidate.value() }

func (t tally) judge(falseAlarms, family float64) Finding {
	before, after, level := t.baseline.value(), t.candidate.value(), falseAlarms/family
	f := plain(t.Key, Agrees, before, after)
	f.Change = math.NaN() // a percentage of a share would be read as a difference of shares
	if before == after {
		f.Verdict = Unchanged
		return f
	}
	f.Detail = fmt.Sprintf("from %d of %d replicates to %d of %d", t.baseline.Count, t.baseline.Of, t.candidate.Count, t.candidate.Of)
	switch {
	case after > before && fisher(t.baseline, t.candidate) < level:
		f.Verdict = Regressed
	case after < before && fisher(t.candidate, t.baseline) < level:
		f.Verdict = Improved
	case before == 0 && (after == 1 || t.onsetChance() < stats.FalseAlarms/family):
		both := (before + after) / 2
		f.Verdict = Inconclusive
		f.Detail += "; " + wouldDecide(after/math.Sqrt(2*both*(1-both)), level, min(t.baseline.Of, t.candidate.Of))
	}
	return t.allow(f)
}

// fisher is the p-value of Fisher's exact test that the second share is the
// larger. A shared seed makes the counts alike, which errs on the safe side.
func fisher(first, second Share) (p float64) {
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	all := first.plus(second)
	for k := second.Count; k <= min(all.Count, second.Of); k++ {
		// The terms rise and then fall, so once one adds nothing, none will.
		term := math.Exp(choose(second.Of, k) + choose(first.Of, all.Count-k) - choose(all.Of, all.Count))
		if p > 0 && p+term == p {
			break
		}
		p += term
	}
	return p
}

// onsetChance is the chance that the baseline has no trouble and the candidate
// has this much, if both are as prone to it as their sum suggests.
func (t tally) onsetChance() float64 {
	p := t.baseline.plus(t.candidate).value()
	return math.Pow(1-p, float64(t.baseline.Of)) * distuv.Binomial{N: float64(t.candidate.Of), P: p}.Survival(float64(t.candidate.Count-1))
}
