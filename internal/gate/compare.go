package gate

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/stats"
)

// Compare judges the candidate against the baseline. A sampler whose time per
// step grew by more than the factor maxSlowdown regresses; 0 sets no limit.
func Compare(baseline, candidate *Run, maxSlowdown float64) *Report {
	r := &Report{
		Identical: slices.Equal(baseline.Tables, candidate.Tables),
		Times:     compareTimes(baseline.Times, candidate.Times, maxSlowdown),
	}
	if r.Identical {
		return r
	}
	trials, unmatched := match(baseline, candidate)
	pools := pool(trials)
	// Bonferroni's bound holds however the tests depend on each other. The few
	// pools get as much of it as the many cells, whose two tests share their half.
	r.Cells = append(judge(trials, stats.FalseAlarms/4), unmatched...)
	r.Pools = judge(pools, stats.FalseAlarms/2)
	r.Others = append(newFailures(baseline.Failed, candidate.Failed), unmeasured(baseline.Tables, candidate.Tables)...)
	return r
}

// A trial is one metric of one cell or pool, ready to be tested.
type trial struct {
	Key
	pairs
	better string
	pooled bool
}

// match pairs the series that both runs have, and gives findings for the rest.
func match(baseline, candidate *Run) (trials []trial, unmatched []Finding) {
	theirs := make(map[Key]Series, len(candidate.Series))
	for _, s := range candidate.Series {
		theirs[s.Key] = s
	}
	for _, a := range baseline.Series {
		b, found := theirs[a.Key]
		delete(theirs, a.Key)
		before, after := stats.Average(a.Values), stats.Average(b.Values)
		switch {
		case !found || before.Count > 0 && after.Count == 0:
			unmatched = append(unmatched, plain(a.Key, Missing, before.Mean, after.Mean))
		case before.Count == 0 && after.Count > 0:
			unmatched = append(unmatched, plain(a.Key, Added, before.Mean, after.Mean))
		case before.Count > 0:
			trials = append(trials, trial{Key: a.Key, pairs: pair(a.Values, b.Values), better: baseline.Better[a.Metric]})
			if len(a.Nulls)+len(b.Nulls) > 0 {
				a, b = a.undefined(), b.undefined()
				trials = append(trials, trial{Key: a.Key, pairs: pair(a.Values, b.Values), better: "lower"})
			}
		}
	}
	for _, b := range candidate.Series {
		if _, left := theirs[b.Key]; left {
			unmatched = append(unmatched, plain(b.Key, Added, math.NaN(), stats.Average(b.Values).Mean))
		}
	}
	return trials, unmatched
}

// judge tests a family of trials, with the given chance of any false alarm for each kind of test.
func judge(trials []trial, falseAlarms float64) []Finding {
	changed := 0
	for _, t := range trials {
		if t.changed {
			changed++
		}
	}
	findings := make([]Finding, len(trials))
	for i, t := range trials {
		findings[i] = t.judge(falseAlarms / float64(changed) / 2)
	}
	return findings
}

// judge tests the trial at the given level on each side.
func (t trial) judge(level float64) Finding {
	before := stats.Average(t.baseline)
	f := plain(t.Key, Unchanged, before.Mean, stats.Average(t.candidate).Mean)
	if t.pooled {
		f.Baseline, f.Candidate = math.NaN(), math.NaN() // a pool has no units
	}
	if !t.changed && before.Count > 0 {
		return f
	}
	mean, size := t.testMean(), magnitude(t.baseline)
	f.Change, f.Detectable = mean.Mean/size, mean.detectable(level)/size
	// A pool's values are scaled within each cell, so their ranks are not independent.
	significant := mean.chance() < level || !t.pooled && t.rankChance(mean.Mean) < level
	switch {
	case significant && (t.better == "lower" && mean.Mean < 0 || t.better == "higher" && mean.Mean > 0):
		f.Verdict = Improved
	case significant:
		f.Verdict = Regressed
	case mean.testable():
		f.Verdict = Agrees
	default:
		f.Verdict = Untested
	}
	return f
}

// plain makes a finding that rests on no test.
func plain(key Key, verdict Verdict, baseline, candidate float64) Finding {
	return Finding{
		Key: key, Verdict: verdict, Baseline: baseline, Candidate: candidate,
		Change: (candidate - baseline) / math.Abs(baseline), Detectable: math.NaN(),
	}
}

func byKey(amounts []Amount) map[Key]float64 {
	values := make(map[Key]float64, len(amounts))
	for _, f := range amounts {
		values[f.Key] = f.Value
	}
	return values
}

func newFailures(baseline, candidate []Amount) (findings []Finding) {
	before := byKey(baseline)
	for _, f := range candidate {
		if f.Value > before[f.Key] {
			findings = append(findings, plain(f.Key, Regressed, before[f.Key], f.Value))
		}
	}
	return findings
}

func compareTimes(baseline, candidate []Amount, maxSlowdown float64) (findings []Finding) {
	before := byKey(baseline)
	for _, f := range candidate {
		old, found := before[f.Key]
		switch {
		case !found:
		case maxSlowdown == 0:
			findings = append(findings, plain(f.Key, Reported, old, f.Value))
		case f.Value > maxSlowdown*old:
			findings = append(findings, plain(f.Key, Regressed, old, f.Value))
		default:
			findings = append(findings, plain(f.Key, Agrees, old, f.Value))
		}
	}
	return findings
}

// unmeasured finds the tables that changed with no metric to test them by.
func unmeasured(baseline, candidate []Table) (findings []Finding) {
	for _, a := range baseline {
		i := slices.IndexFunc(candidate, func(b Table) bool { return b.Name == a.Name })
		switch {
		case a.Measured:
		case i < 0:
			findings = append(findings, plain(Key{Table: a.Name}, Missing, math.NaN(), math.NaN()))
		case a.Digest != candidate[i].Digest:
			findings = append(findings, plain(Key{Table: a.Name}, Untested, math.NaN(), math.NaN()))
		}
	}
	return findings
}
