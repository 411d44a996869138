package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/roadrunner/roadrunner/cli"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
)

// A stage is the part of an experiment's file that the corpus writes for one stage.
type stage struct {
	Kind      string     `yaml:"kind,omitempty"`
	From      string     `yaml:"from,omitempty"`
	Model     *yaml.Node `yaml:"model,omitempty"`
	Measure   []string   `yaml:"measure,omitempty,flow"`
	Variables []string   `yaml:"variables,omitempty,flow"`
	Settings  settings   `yaml:",inline"`
}

// settings go into an experiment as they are, and the runner checks them.
type settings = map[string]any

// modes holds the three kinds of sample stage.
var modes = map[string]settings{
	"auto":  {},
	"fixed": {"iterations": 10_000},
	"race":  {"iterations": 10_000, "chains": 4, "samplers": []string{"adaptive_mixture"}},
}

// A result is what one run gave, and what it cost.
type result struct {
	exit                    int
	messages                string
	centre, spread          deviation
	evaluations, cpuSeconds float64
}

// stages asks for no diagnostics, so that a warning is one that any user would get.
func (s study) stages(p *posterior) map[string]stage {
	if p.Anneal != nil {
		return map[string]stage{
			"targets": {Model: &p.Model},
			"anneal":  {From: "targets", Settings: p.Anneal},
			"metrics": {From: "anneal", Measure: []string{"evaluations"}},
		}
	}
	stages := map[string]stage{
		"targets": {Model: &p.Model},
		"sample":  {From: "targets", Settings: modes[s.mode]},
		"metrics": {From: "sample", Measure: []string{"estimate", "sd", "evaluations"}},
	}
	if names := slices.DeleteFunc(p.variables(), func(name string) bool { return !p.Reference[name].byQuartiles() }); len(names) > 0 {
		stages["quartiles"] = stage{Kind: results.Metrics, From: "sample", Measure: []string{"q25", "median", "q75"}, Variables: names}
	}
	return stages
}

// run writes a posterior's experiment, runs it as a user would, and judges its tables.
func (s study) run(p *posterior, seed int) (r result, err error) {
	folder := filepath.Join(s.keep, p.name, fmt.Sprint(seed))
	if s.keep == "" {
		if folder, err = os.MkdirTemp("", "corpus"); err != nil {
			return r, err
		}
		defer os.RemoveAll(folder)
	}
	file, out := filepath.Join(folder, "fit.yaml"), filepath.Join(folder, "out")
	if err := writeExperiment(file, seed, s.stages(p)); err != nil {
		return r, err
	}
	args := []string{"run", file, "--out", out, "--force"}
	for _, change := range s.changes {
		args = append(args, "--set", change)
	}
	var messages strings.Builder
	before := cpuTime()
	r.exit = cli.Run(context.Background(), args, io.Discard, &messages)
	r.cpuSeconds, r.messages = (cpuTime() - before).Seconds(), messages.String()
	if err := r.read(p, out); err != nil && r.exit == cli.ExitDone {
		return r, err
	}
	return r, nil
}

func writeExperiment(file string, seed int, stages map[string]stage) error {
	text, err := yaml.Marshal(struct {
		Seed   int
		Stages map[string]stage
	}{seed, stages})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o666)
}

// read takes the evaluations and the errors from a run's tables. A run that failed may have none.
func (r *result) read(p *posterior, dir string) error {
	folder, err := results.Open(dir)
	if err != nil {
		return err
	}
	var estimates []estimate
	if estimates, r.evaluations, err = readMetrics(folder); err != nil {
		return err
	}
	switch {
	case p.Expect == expectFailure:
		r.centre = deviation{math.Inf(1), "no answer is right"}
	case p.Anneal != nil:
		optima, err := folder.Read(results.TableName("anneal", results.Optima))
		if err != nil || optima.Len() == 0 {
			return errors.Join(errors.New("no optimum was found"), err)
		}
		r.centre.raise("the maximum", column.LogDensity.Of(optima)[0], *p.Maximum, 1)
	default:
		r.centre, r.spread, err = p.deviations(estimates)
	}
	return err
}

// readMetrics gathers the rows of all metrics stages by variable, in the order of the model.
func readMetrics(folder *results.Folder) (estimates []estimate, evaluations float64, err error) {
	for _, t := range folder.Tables {
		if !t.IsMainOf(results.Metrics) {
			continue
		}
		rows, err := folder.Read(t.Name)
		if err != nil {
			return nil, 0, err
		}
		metrics, values := column.Metric.Of(rows), column.Value.Of(rows)
		for row, variable := range column.Variable.Of(rows) {
			if metrics[row] == "evaluations" {
				evaluations += values[row]
				continue
			}
			i := slices.IndexFunc(estimates, func(e estimate) bool { return e.variable == variable })
			if i < 0 {
				i, estimates = len(estimates), append(estimates, estimate{variable, map[string]float64{}})
			}
			estimates[i].metrics[metrics[row]] = values[row]
		}
	}
	return estimates, evaluations, nil
}

// cpuTime is that of the whole process, which is why the runs take turns.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
