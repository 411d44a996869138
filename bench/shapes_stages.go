package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/stages/metrics"
)

// stageShapes has the shapes of each kind of stage but sample. A test holds it against the registry.
func stageShapes() []shape {
	return []shape{
		{
			label: "targets, 10,000 cases", units: 10_000, unit: "case",
			settings: []string{"targets.cases=null", grid(100), "sample=null", "metrics=null", "summary=null"},
		},
		simulation(1, 1000), simulation(64, 15),
		annealing(2, 1, 500_000), annealing(5, 8, 100_000), annealing(17, 1000, 1000),
		measuring("summaries", func(m metrics.Metric) bool { return m.FromSummaries != nil }),
		measuring("states", func(m metrics.Metric) bool { return m.FromStates != nil }),
		measuring("draws", func(m metrics.Metric) bool { return m.FromDraws != nil }),
		{
			label: "metrics, 100,000 replicates", added: "more", units: 3 * 10 * 100_000, unit: "value",
			settings: append(manyValues(), "metrics=null", "summary=null", "more={kind: metrics, from: sample, measure: [estimate, acceptance]}"),
		},
		{label: "aggregate, 100,000 replicates", added: "summary", units: 3 * 10 * 100_000, unit: "value", least: work{operations: 30}, settings: manyValues()},
		{
			label: "compare, 1,000 cases", added: "compare", units: 1000, unit: "mean",
			settings: []string{"targets.cases=null", grid(10), "sample.replicates=8", "compare={from: summary, against: reference.csv}"},
		},
	}
}

func manyValues() []string {
	return []string{"sample.replicates=1e5", "sample.iterations=120", "sample.checkpoints=10"}
}

func simulation(replicates, duration int) shape {
	const steps, sites = 400, 36 * 11
	return shape{
		label: fmt.Sprint("simulate × ", replicates), units: float64(replicates * duration), unit: "time unit", least: work{operations: steps * sites * rungeKutta},
		settings: []string{
			fmt.Sprintf("simulate={model: {kind: lorenz96}, replicates: %d, spin_up: 0, duration: %d, keep_fast: 0}", replicates, duration),
			"sample=null", "metrics=null", "summary=null",
		},
	}
}

func annealing(dimension, replicates, iterations int) shape {
	d := float64(dimension)
	return shape{
		label: fmt.Sprintf("anneal, d=%d × %d", dimension, replicates), units: float64(replicates * iterations), unit: "step", least: work{d, d * (d + 1)},
		settings: []string{
			fmt.Sprintf("targets.cases=[{d: %d, m: 2, s: 4}]", dimension), "sample=null", "metrics={from: anneal, measure: [log_density]}",
			fmt.Sprintf("anneal={from: targets, replicates: %d, iterations: %d}", replicates, iterations),
		},
	}
}

// measuring takes all the metrics that read the same, for both variables of a million steps.
func measuring(reads string, picks func(metrics.Metric) bool) shape {
	names := slices.DeleteFunc(metrics.Names(), func(name string) bool {
		metric, _ := metrics.Lookup(name)
		// Only a formula with data has a loo.
		return !picks(metric) || name == "loo"
	})
	return shape{
		label: "sample, with the metrics from " + reads, units: 1e6, unit: "step", least: work{2, 6},
		settings: []string{"metrics={from: sample, measure: [" + strings.Join(names, ", ") + "]}"},
	}
}

// writeShapeFiles saves the experiment, and the data that some shapes read.
func (b *bench) writeShapeFiles() error {
	rows := []byte("x,y\n")
	for i := range formulaRows {
		rows = fmt.Appendf(rows, "%g,%d\n", float64(i)/formulaRows, i%3%2)
	}
	return errors.Join(b.write("mixture.yaml", mixtureExperiment), b.write("rows.csv", string(rows)), b.write("reference.csv", "metric,mean,mcse\nacceptance,0.3,0\n"))
}
