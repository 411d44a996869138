package report

import (
	"math"
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A race is a run to be ranked.
type race struct {
	results.Folder
	rows []finished.Estimate
}

// add gives a cell a squared error that is known to 10%, and a shard of one replicate of 1,000 steps for each of seconds.
func (r *race) add(label, sampler string, squared, evaluations float64, seconds ...float64) {
	cell := finished.Cell{Target: finished.Target{Case: label}, Sampler: sampler}
	key := func(metric string) finished.Key {
		return finished.Key{Cell: cell, Quantity: finished.Quantity{Metric: metric}}
	}
	r.rows = append(r.rows,
		finished.Estimate{Key: key("squared_error"), Replicates: 100, Mean: squared, MCSE: squared / 10},
		finished.Estimate{Key: key("evaluations"), Replicates: 100, Mean: evaluations})
	time := results.CellTime{Cell: results.Cell{Stage: "sample", Case: label, Sampler: sampler}}
	for _, s := range seconds {
		time.Shards = append(time.Shards, results.ShardTime{Seconds: s, Steps: 1000, Replicates: 1})
	}
	if seconds != nil {
		unrelated := results.CellTime{Cell: time.Cell, Shards: []results.ShardTime{{Seconds: 1000, Steps: 1, Replicates: 1}}}
		unrelated.Stage = "unrelated"
		r.CellTimes = append(r.CellTimes, time, unrelated)
	}
}

func (r *race) want(t *testing.T, want ...[]string) {
	t.Helper()
	r.Experiment.Stages = []results.Stage{{Name: "metrics", From: []string{"sample"}}, {Name: "summary", From: []string{"metrics"}}}
	ranked, _ := ranking(&r.Folder, "summary", r.rows)
	got := make([][]string, len(ranked.Rows))
	for i, row := range ranked.Rows {
		for _, cell := range row {
			got[i] = append(got[i], cell.Text)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSamplersAreRankedByGeometricMeansOfErrorAndWork(t *testing.T) {
	// The errors' geometric means are 4 and 0.4, and the times' 10 and 400 µs. By the sums of
	// the times, careful would win. Only one sampler finished the third target.
	var r race
	r.add("a", "quick", 1, 1000, 1e-7)
	r.add("b", "quick", 16, 1000, 1e-3)
	r.add("c", "quick", 1e9, 1000, 1)
	r.add("a", "careful", 0.2, 2000, 4e-4)
	r.add("b", "careful", 0.8, 2000, 4e-4)
	r.want(t,
		[]string{"careful", "1", "1.000 ± 0.071", "2000", "2", "0.250 ± 0.018", "400"},
		[]string{"quick", "2", "0.200 ± 0.014", "1000", "1", "1.000 ± 0.071", "10"})
}

func TestCloseSamplersTie(t *testing.T) {
	var r race
	r.add("", "a", 1, 10)
	r.add("", "b", 1.25, 10)
	r.add("", "c", 1.5625, 10)
	r.add("", "d", 4, 10)
	r.want(t,
		[]string{"a", "1–2", "1.000 ± 0.100", "10"}, []string{"b", "1–3", "0.800 ± 0.080", "10"},
		[]string{"c", "2–3", "0.640 ± 0.064", "10"}, []string{"d", "4", "0.250 ± 0.025", "10"})
}

func TestScatteredTimesWidenTheErrors(t *testing.T) {
	// The logs of two shards lie 1 apart, so their mean has the variance 1/4, and √(0.25 + 0.01) = 0.51.
	var r race
	r.add("", "a", 1, 10, 1e-3, math.E*1e-3)
	r.add("", "b", 2, 10, 1e-3, math.E*1e-3)
	r.want(t,
		[]string{"a", "1", "1.000 ± 0.100", "10", "1–2", "1.000 ± 0.510", "1859"},
		[]string{"b", "2", "0.500 ± 0.050", "10", "1–2", "0.500 ± 0.255", "1859"})
}
