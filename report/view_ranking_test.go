package report

import (
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func TestSamplersAreRankedByErrorTimesWork(t *testing.T) {
	run := &results.Folder{}
	run.Experiment.Stages = []results.Stage{{Name: "metrics", From: []string{"sample"}}, {Name: "summary", From: []string{"metrics"}}}
	run.Times = []results.Time{
		{Group: "sample", Account: "quick", Seconds: 1, Steps: 1e8},
		{Group: "sample", Account: "careful", Seconds: 40, Steps: 1e8},
		{Group: "unrelated", Account: "quick", Seconds: 1000, Steps: 1},
	}
	var rows []finished.Estimate
	add := func(label, sampler string, squared, evaluations float64) {
		for metric, mean := range map[string]float64{"squared_error": squared, "evaluations": evaluations} {
			cell := finished.Cell{Target: finished.Target{Case: label}, Sampler: sampler}
			rows = append(rows, finished.Estimate{Key: finished.Key{Cell: cell, Quantity: finished.Quantity{Metric: metric}}, Mean: mean})
		}
	}
	// The errors' geometric means are 4 and 0.4. Only one sampler finished the third target.
	add("a", "quick", 1, 1000)
	add("b", "quick", 16, 1000)
	add("c", "quick", 1e9, 1000)
	add("a", "careful", 0.2, 2000)
	add("b", "careful", 0.8, 2000)
	ranked, _ := ranking(run, "summary", rows)
	var got [][]string
	for i, row := range ranked.Rows {
		got = append(got, nil)
		for _, cell := range row {
			got[i] = append(got[i], cell.Text)
		}
	}
	want := [][]string{{"careful", "1", "1.000", "2000", "2", "0.250", "400"}, {"quick", "2", "0.200", "1000", "1", "1.000", "10"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
