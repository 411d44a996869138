package finished

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// A Standing places an estimate among the other samplers' on the same target.
type Standing struct {
	Best bool
	// The Duel is with the best.
	stats.Duel
}

// mostPaired bounds the replicates of an estimate that are held. Fewer can only add ties.
const mostPaired = 100_000

// Standings judges contests, each the estimates of one quantity on one target,
// by the replicates in the metrics tables that the stage comes from.
func Standings(run *results.Folder, stage string, contests [][]Estimate) (map[Key]Standing, error) {
	values := map[Key][]float64{}
	var held [][]Estimate
	for _, contest := range contests {
		contest = slices.DeleteFunc(slices.Clone(contest), func(e Estimate) bool { return math.IsNaN(e.Mean) })
		if len(contest) < 2 || badness[run.Experiment.Metrics[contest[0].Quantity.Metric]] == nil {
			continue
		}
		// Nothing is best where all are the same, or where there is no error to go by.
		if slices.ContainsFunc(contest, func(e Estimate) bool { return e.Mean != contest[0].Mean }) &&
			!slices.ContainsFunc(contest, func(e Estimate) bool { return e.Replicates < 2 }) {
			held = append(held, contest)
			for _, e := range contest {
				values[e.Key] = nil
			}
		}
	}
	if err := readReplicates(run, stage, values); err != nil {
		return nil, err
	}
	standings := map[Key]Standing{}
	for _, contest := range held {
		judge(standings, contest, values, run.Experiment.Metrics[contest[0].Quantity.Metric])
	}
	return standings, nil
}

// badness orders the means of a metric, by the direction in which it is better.
var badness = map[string]func(float64) float64{
	results.Lower:    func(x float64) float64 { return x },
	results.Higher:   func(x float64) float64 { return -x },
	results.NearZero: math.Abs,
}

func judge(standings map[Key]Standing, contest []Estimate, values map[Key][]float64, better string) {
	bad := badness[better]
	best := slices.MinFunc(contest, func(a, b Estimate) int { return cmp.Compare(bad(a.Mean), bad(b.Mean)) })
	if values[best.Key] == nil {
		return
	}
	for _, e := range contest {
		switch {
		case e.Mean == best.Mean:
			standings[e.Key] = Standing{Best: true}
		case !math.IsInf(e.Mean-best.Mean, 0):
			// Where 0 is best, a mean on its other side is mirrored.
			if better == results.NearZero && e.Mean*best.Mean < 0 {
				for i := range values[e.Key] {
					values[e.Key][i] *= -1
				}
			}
			standings[e.Key] = Standing{Duel: stats.Contest(values[e.Key], values[best.Key], len(contest))}
		}
	}
}

// readReplicates fills in the values of the keys that the map has, by replicate, with NaN for those that failed.
func readReplicates(run *results.Folder, stage string, values map[Key][]float64) error {
	upstream, cells := run.Experiment.Upstream(stage), map[Cell]bool{}
	for key := range values {
		cells[key.Cell] = true
	}
	for _, t := range run.Tables {
		if len(values) == 0 || !upstream[t.Stage] || !t.IsMainOf(results.Metrics) {
			continue
		}
		for b, err := range run.Batches(t.Name) {
			if err != nil {
				return err
			}
			metric, variable, label := column.Metric.Of(b), column.Variable.Of(b), orElse(column.VariableLabel, b, "")
			iteration, replicate, value := column.Iteration.Of(b), column.Replicate.Of(b), column.Value.Of(b)
			var current Cell
			var wanted bool
			for i, cell := range Cells(b) {
				if i == 0 || cell != current {
					current, wanted = cell, cells[cell]
				}
				if !wanted || replicate[i] >= mostPaired {
					continue
				}
				key := Key{cell, Quantity{metric[i], column.Labelled(variable[i], label[i])}, iteration[i]}
				if held, has := values[key]; has {
					for int64(len(held)) < replicate[i] {
						held = append(held, math.NaN())
					}
					values[key] = append(held, value[i])
				}
			}
		}
	}
	return nil
}
