package stages

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/publish"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A Plan is a checked experiment, ready to run.
type Plan struct {
	seed uint64
	// stages lists every stage after its inputs.
	stages []*stage
	replay bool
}

// NewPlan checks the entries of an experiment's stages. Its error is a [*config.Error].
func NewPlan(seed uint64, entries []config.Entry) (*Plan, error) {
	stages, err := declare(seed, entries)
	if err != nil {
		return nil, err
	}
	if stages, err = inputsFirst(stages); err != nil {
		return nil, err
	}
	for _, s := range stages {
		if err := s.kind.Settings.plan(s); err != nil {
			return nil, s.node.Locate(err)
		}
		if err := s.addKeys(); err != nil {
			return nil, err
		}
	}
	return &Plan{seed: seed, stages: stages}, checkTableNames(stages)
}

// Work returns all that is needed to fill a run's folder.
func (p *Plan) Work(name, description string) (publish.Plan, error) {
	work := publish.Plan{
		Experiment: results.Experiment{Name: name, Description: description, Seed: p.seed, Metrics: metrics.Directions(), Replay: p.replay},
		Steps:      p.steps,
	}
	for _, s := range p.stages {
		settings, err := json.Marshal(s.resolved)
		if err != nil {
			return publish.Plan{}, fmt.Errorf("the settings of %s: %w", s.name, err)
		}
		work.Experiment.Stages = append(work.Experiment.Stages, results.Stage{Name: s.name, Kind: s.kind.Kind, From: s.from(), Settings: settings})
		work.Tables = append(work.Tables, s.tables...)
	}
	return work, nil
}

// steps makes fresh tasks as they are asked for, each after its inputs.
func (p *Plan) steps(yield func(publish.Step) bool) {
	for _, s := range p.stages {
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
			for _, r := range w.writes {
				seconds += publish.WriteSeconds(s.tables[s.tableIndex(r.Output)], r.Count)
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
		if len(s.work) > 0 && len(s.tables) > 0 && s.depth >= depth {
			name, depth = s.tableName(cmp.Or(s.headline, results.Main)), s.depth
		}
	}
	return name
}

// Notes returns what the user should know of the plan, though it is no error.
func (p *Plan) Notes() []string {
	var notes []string
	for _, s := range p.stages {
		notes = append(notes, s.notes...)
	}
	return notes
}
