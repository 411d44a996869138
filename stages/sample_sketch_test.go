package stages

import (
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/internal/stats"
)

func TestAFitSketchesItsScalarsFirstFromItsDraws(t *testing.T) {
	r := runStages(t, `
targets: {model: {kind: formula, parameters: {a: {size: 14}, mu: {}}, density: ["a ~ normal(0, 1)", "mu ~ normal(10, 1)"]}}
sample: {from: targets, replicates: 2, iterations: 800, keep: {draws: true}}`)
	draws := r.rows("sample_draws").where(row{"replicate": 0})
	all, chain := stats.Sort(draws.numbers("mu")), draws.where(row{"chain": 3}).numbers("mu")
	var thinned []float64
	counts := make([]float64, 20)
	for i, x := range chain {
		if i%2 == 0 {
			thinned = append(thinned, x)
		}
		rank, _ := slices.BinarySearch(all, x)
		counts[20*rank/len(all)]++
	}
	of := row{"variable": "mu", "chain": 3}
	near(t, "the thinned draws", r.rows("sample_thinned").where(of).numbers("value"), thinned...)
	near(t, "the rank counts", r.rows("sample_rank_counts").where(of).numbers("rank_count"), counts...)
}
