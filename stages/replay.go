package stages

import (
	"errors"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// A Replay is the plan that runs one replicate of a finished run again, with
// all its draws, its history and its metrics.
type Replay struct {
	Plan
	original *results.Folder
	ensemble *ensemble
}

// NewReplay plans from the run's manifest alone, whatever has become of the experiment's file.
func NewReplay(original *results.Folder, selection Selection) (*Replay, error) {
	chosen, err := selection.find(original.Experiment)
	if err != nil {
		return nil, err
	}
	n := selection.Replicate
	r := &Replay{Plan: Plan{seed: original.Experiment.Seed, replay: true}, original: original}
	targets, t, err := r.restoreTarget(chosen.Target, chosen.Case)
	if err != nil {
		return nil, err
	}
	r.ensemble = &ensemble{key: key{t, chosen.Name}, Shard: chains.Shard{
		Target: t.spec, Settings: chosen.Settings, Range: chains.Range{First: n, Count: 1},
		Keep: chains.Keep{Draws: true, Adaptation: true, Thin: 1, Replicates: n + 1}, Pictured: n,
	}}
	sample := r.addStage(chosen.stage, chosen.kind, targets)
	if chosen.Anneal == nil {
		sample.sample([]*ensemble{r.ensemble})
	} else {
		r.ensemble.Keep.Adaptation = false
		err = sample.anneal([]*ensemble{r.ensemble})
	}
	err = errors.Join(err, r.restoreMetrics(sample))
	for _, s := range r.stages {
		err = errors.Join(err, s.addKeys())
	}
	return r, err
}

// String names the replicate and its cell.
func (r *Replay) String() string {
	return fmt.Sprintf("replicate %d of %v", r.ensemble.First, r.ensemble.key)
}

func (r *Replay) addStage(name, kind string, inputs ...*stage) *stage {
	s := &stage{name: name, seed: r.seed, inputs: inputs}
	s.kind.Kind = kind
	r.stages = append(r.stages, s)
	return s
}

// restoreTarget adds the targets stage of this name, with only the case of this label.
func (r *Replay) restoreTarget(name, label string) (*stage, *target, error) {
	stored, err := r.original.WholeStage(name)
	if err != nil {
		return nil, nil, err
	}
	var cases []resolvedTarget
	if err := stored.Decode(&cases); err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(cases, func(c resolvedTarget) bool { return c.Case == label })
	if i < 0 {
		return nil, nil, fmt.Errorf("the manifest lacks the case %q of %s; run the experiment again", label, name)
	}
	setting.MoveFiles(&cases[i], func(path string) string { return r.original.Experiment.Origin.Follow(path, r.original.Dir) })
	t, err := cases[i].restore(name)
	if err != nil {
		return nil, nil, fmt.Errorf("the model of %s: %w", name, err)
	}
	s := r.addStage(name, results.Targets)
	if t.spec.Nature != nil {
		t.nature = s.simulateAgain(t)
		s.gatherEvidence(t)
	}
	s.give(t)
	s.resolved = cases[i : i+1]
	return s, t, nil
}

// restoreMetrics adds the metrics stages that measured the sample stage.
func (r *Replay) restoreMetrics(sample *stage) error {
	for _, stored := range r.original.Experiment.Stages {
		if stored.Kind != results.Metrics || !slices.Contains(stored.From, sample.name) {
			continue
		}
		var settings metricsSettings
		if err := stored.Decode(&settings); err != nil {
			return err
		}
		measures, err := settings.measures(r.ensemble)
		if err != nil {
			return err
		}
		s := r.addStage(stored.Name, stored.Kind, sample)
		s.measure(r.ensemble, measures)
		s.resolved = settings
	}
	return nil
}
