package gate

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
)

// The clocks, whose times say nothing about each other's.
const (
	cpuClock  = "CPU ns per step"
	wallClock = "wall ns per step"
	taskClock = "wall ns per step, with metrics"
)

// A timing is what some steps took.
type timing struct {
	Key
	clock          string
	seconds, steps float64
}

// timings gives the samplers' own time in each cell or, if not own, the time of their tasks.
func timings(m results.Manifest, own bool, names stageNames) (all []timing) {
	if !own {
		for _, t := range m.Times {
			all = append(all, timing{Key{Table: names.of(t.Group), Sampler: t.Account}, taskClock, t.Seconds, float64(t.Steps)})
		}
		return all
	}
	for _, c := range m.CellTimes {
		key, clock := Key{Table: names.of(c.Stage), Target: names.of(c.Target), Case: sortedCase(c.Case), Sampler: c.Sampler}, cpuClock
		if c.Wall {
			clock = wallClock
		}
		total := c.Total()
		all = append(all, timing{key, clock, total.Seconds, float64(total.Steps)})
	}
	return all
}

// compareTimes judges each sampler's time per step over the cells that both runs have.
func compareTimes(baseline, candidate results.Manifest, names stageNames, maxSlowdown float64) (findings []Finding) {
	type both struct{ before, after *timing }
	var shared []both
	own := baseline.CellTimes != nil && candidate.CellTimes != nil
	for a, b := range join(timings(baseline, own, names), timings(candidate, own, nil), func(t timing) Key { return t.Key }) {
		switch {
		case a == nil || b == nil || a.steps == 0 || b.steps == 0:
		case a.clock == b.clock:
			shared = append(shared, both{a, b})
		case maxSlowdown > 0:
			f := plain(a.withMetric(a.clock), Untested, math.NaN(), math.NaN())
			f.Detail = "the candidate has " + b.clock
			findings = append(findings, f)
		}
	}
	sampler := func(t both) Key { return Key{Table: t.before.Table, Sampler: t.before.Sampler, Metric: t.before.clock} }
	for _, cells := range grouping.By(shared, sampler) {
		// Both runs are weighted by the baseline's steps, so that more replicates of a dear cell are no slowdown.
		var before, after, steps float64
		for _, t := range cells.Items {
			before, after, steps = before+t.before.seconds, after+t.after.seconds*t.before.steps/t.after.steps, steps+t.before.steps
		}
		f := plain(cells.Key, Reported, 1e9*before/steps, 1e9*after/steps)
		if maxSlowdown > 0 {
			f.Verdict, f.Detail = InTime, fmt.Sprintf("the limit is %+.4g%%", 100*(maxSlowdown-1))
			if after > maxSlowdown*before {
				f.Verdict = Regressed
			}
		}
		if f.Verdict == Regressed && !own {
			f.Verdict, f.Detail = Inconclusive, f.Detail+", but load may explain it; run both again to get CPU times"
		}
		findings = append(findings, f)
	}
	return findings
}
