// Package finished reads the tables of a finished run as typed rows, and gives
// their parts the names that tables and figures share.
package finished

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Target is one case of a targets stage.
type Target struct{ Stage, Case string }

// A Cell is a sampler on a target.
type Cell struct {
	Target  Target
	Sampler string
}

// Cells yields each row of a batch with its cell.
func Cells(batch table.Batch) iter.Seq2[int, Cell] {
	return func(yield func(int, Cell) bool) {
		stages, cases, samplers := column.Target.Of(batch), column.Case.Of(batch), column.Sampler.Of(batch)
		for row := range stages {
			if !yield(row, Cell{Target{stages[row], cases[row]}, samplers[row]}) {
				return
			}
		}
	}
}

// Namer returns a function that names targets as briefly as tells these ones apart.
func Namer(targets []Target) func(Target) string {
	oneStage := !slices.ContainsFunc(targets, func(t Target) bool { return t.Stage != targets[0].Stage })
	return func(t Target) string {
		if oneStage && t.Case != "" {
			return t.Case
		}
		return strings.TrimSpace(t.Stage + " " + t.Case)
	}
}

// Titler is a Namer for the panels of a figure, where a lone target without case values needs no name.
func Titler(targets []Target) func(Target) string {
	if len(targets) == 1 && targets[0].Case == "" {
		return func(Target) string { return "" }
	}
	return Namer(targets)
}

// A Quantity is a metric, of one variable or of the whole chain.
type Quantity struct {
	Metric string
	// Variable is as people are shown it, with its label.
	Variable string
}

func (q Quantity) String() string {
	if q.Variable == "" {
		return q.Metric
	}
	return q.Metric + " of " + q.Variable
}

// CaseValues returns the named case value of each target that has it.
func CaseValues(run *results.Folder, name string, value table.Float) (map[Target]float64, error) {
	of := map[Target]float64{}
	for batch, err := range run.Batches(name, string(column.Target), string(column.Case), string(column.Sampler), string(value)) {
		if err != nil {
			return nil, err
		}
		values := value.Of(batch)
		for row, cell := range Cells(batch) {
			if !math.IsNaN(values[row]) {
				of[cell.Target] = values[row]
			}
		}
	}
	return of, nil
}

// GivenCovariance tells which cells of a stage have a sampler that was given its covariance.
func GivenCovariance(run *results.Folder, stage string) (map[Cell]bool, error) {
	var ensembles []results.Sampling
	given := map[Cell]bool{}
	if err := run.Experiment.Stage(stage).Decode(&ensembles); err != nil {
		return nil, err
	}
	for _, e := range ensembles {
		given[Cell{Target{e.Target, e.Case}, e.Name}] = e.Sampler.Settings.Covariance != nil
	}
	return given, nil
}

// SpellCases returns the names of the case values of some targets stages, and each target's values by name.
func SpellCases(run *results.Folder, stages []string) (names []string, values map[Target]map[string]string) {
	values = map[Target]map[string]string{}
	for _, stage := range stages {
		var cases []results.Case
		_ = run.Experiment.Stage(stage).Decode(&cases) // Settings of any other shape have none.
		for _, c := range cases {
			spelled := map[string]string{}
			for _, v := range c.Values {
				if spelled[v.Name] = v.Value.Text; v.Value.Number != nil {
					spelled[v.Name] = strconv.FormatFloat(*v.Value.Number, 'g', -1, 64)
				}
				if !slices.Contains(names, v.Name) {
					names = append(names, v.Name)
				}
			}
			values[Target{stage, c.Label}] = spelled
		}
	}
	return names, values
}
