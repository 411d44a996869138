package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A Plan is a checked experiment, ready to run.
type Plan struct {
	seed uint64
	// stages lists every stage after its inputs.
	stages []*Stage
	replay bool
}

// New checks the entries of an experiment's stages. Its error is a [*config.Error].
func New(seed uint64, entries []config.Entry) (*Plan, error) {
	stages, err := declare(seed, entries)
	if err != nil {
		return nil, err
	}
	if stages, err = inputsFirst(stages); err != nil {
		return nil, err
	}
	for _, s := range stages {
		if err := s.kind.Settings.Plan(s); err != nil {
			return nil, s.Node.Locate(err)
		}
		if err := s.addKeys(); err != nil {
			return nil, err
		}
	}
	return &Plan{seed: seed, stages: stages}, checkTableNames(stages)
}

// Work returns all that is needed to fill a run's folder.
func (p *Plan) Work(name, description string) (run.Plan, error) {
	work := run.Plan{
		Experiment: results.Experiment{Name: name, Description: description, Seed: p.seed, Metrics: metrics.Directions(), Replay: p.replay},
		Tables:     p.Tables(),
		Steps:      p.steps,
	}
	for _, s := range p.stages {
		settings, err := json.Marshal(s.Resolved)
		if err != nil {
			return run.Plan{}, fmt.Errorf("the settings of %s: %w", s.Name, err)
		}
		work.Experiment.Stages = append(work.Experiment.Stages, results.Stage{Name: s.Name, Kind: s.kind.Kind, From: s.from(), Settings: settings})
		if s.kind.Kind == results.Targets {
			work.Notes = append(work.Notes, s.Notes...)
		}
	}
	return work, nil
}

// Tables lists the tables of all the stages.
func (p *Plan) Tables() (tables []results.Table) {
	for _, s := range p.stages {
		tables = append(tables, s.tables...)
	}
	return tables
}

// Cells returns those that the stage of this name gives.
func (p *Plan) Cells(stage string) []Cell {
	return p.stages[slices.IndexFunc(p.stages, func(s *Stage) bool { return s.Name == stage })].cells
}

// steps makes fresh tasks as they are asked for, each after its inputs.
func (p *Plan) steps(yield func(run.Step) bool) {
	for _, s := range p.stages {
		if s.whole != nil && !yield(run.Step{Whole: s.whole}) {
			return
		}
		for _, w := range s.work {
			for _, step := range s.steps(w) {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// Cost estimates the CPU seconds of all the tasks.
func (p *Plan) Cost() (seconds float64) {
	for _, s := range p.stages {
		for _, w := range s.work {
			seconds += w.cost()
			for _, r := range w.Writes {
				seconds += run.WriteSeconds(s.tables[s.tableIndex(r.Output)], r.Count)
			}
		}
	}
	return seconds
}

// Headline names the table to print when a run ends, if there is any: the main
// table of the last of the stages that lie furthest downstream.
func (p *Plan) Headline() string {
	name, depth := "", 0
	for _, s := range p.stages {
		if (len(s.work) > 0 || s.whole != nil) && len(s.tables) > 0 && s.depth >= depth {
			name, depth = s.tableName(cmp.Or(s.Headline, results.Main)), s.depth
		}
	}
	return name
}

// Notes returns what the user should know of the plan, though it is no error.
func (p *Plan) Notes() []string {
	var notes []string
	for _, s := range p.stages {
		notes = append(notes, s.Notes...)
	}
	return notes
}
