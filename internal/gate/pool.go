package gate

import (
	"maps"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
)

// pool merges each sampler's trials of one metric over all targets and cases,
// to see a change that is too small in any one of them.
func pool(trials []trial) (pools []trial) {
	for _, cells := range grouping.By(trials, trial.pooled) {
		if len(cells.Items) > 1 {
			pools = append(pools, trial{Key: cells.Key, rule: cells.Items[0].rule, pairs: merge(cells.Items), cells: cells.Items})
		}
	}
	return pools
}

// merge gives one pair for each case and replicate. Those have streams of their
// own, whereas the cells of one case share theirs, and so are summed.
func merge(cells []trial) (merged pairs) {
	cases := map[string]*pairs{}
	for _, cell := range cells {
		if cases[cell.Case] == nil {
			cases[cell.Case] = &pairs{baseline: make([]float64, 0, len(cell.baseline)), candidate: make([]float64, 0, len(cell.baseline))}
		}
		cases[cell.Case].add(cell.pairs)
		merged.changed = merged.changed || cell.changed
	}
	var baselines, candidates [][]float64
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		baselines, candidates = append(baselines, cases[name].baseline), append(candidates, cases[name].candidate)
	}
	merged.baseline, merged.candidate = slices.Concat(baselines...), slices.Concat(candidates...)
	return merged
}

// add sums in a cell, in units of its typical value. The unit treats both runs
// alike, which keeps the differences symmetric.
func (p *pairs) add(cell pairs) {
	unit := magnitude(cell.baseline) + magnitude(cell.candidate)
	if unit == 0 {
		unit = 1
	}
	for r, a := range cell.baseline {
		a, b := a/unit, cell.candidate[r]/unit
		switch {
		case r == len(p.baseline):
			p.baseline, p.candidate = append(p.baseline, a), append(p.candidate, b)
		case math.IsNaN(p.baseline[r]):
			p.baseline[r], p.candidate[r] = a, b
		case !math.IsNaN(a):
			p.baseline[r] += a
			p.candidate[r] += b
		}
	}
}
