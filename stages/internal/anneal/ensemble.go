package anneal

import (
	"context"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers/anneal"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// An ensemble is the annealed replicates of one target.
type ensemble struct {
	*cells.Ensemble
	annealing *anneal.Settings
}

// A storedEnsemble is an ensemble as the manifest holds it.
type storedEnsemble struct {
	cells.Stored
	Anneal *anneal.Settings `json:"anneal"`
}

// A shardSpec is all that a worker needs to anneal a range of replicates.
type shardSpec struct {
	chains.Shard
	Anneal *anneal.Settings `json:"anneal"`
}

var shardKind = pipeline.Register("anneal", func(ctx context.Context, job *pipeline.Job, spec shardSpec) error {
	spec.Sampler.Settings = spec.Anneal
	return chains.Run(ctx, job, spec.Shard)
})

// annealed has the replicates of e move by a.
func annealed(e *cells.Ensemble, a *anneal.Settings) ensemble {
	e.Sampler.Settings = a
	e.OwnTask = func(s chains.Shard) *pipeline.Task { return s.Target.BuiltBy(shardKind.Task(shardSpec{s, a})) }
	return ensemble{e, a}
}

// schedule adds the ensembles and their surveys to the stage.
func schedule(s *plan.Stage, ensembles []ensemble) error {
	var stored []storedEnsemble
	var verdicts []verdict
	for _, e := range ensembles {
		v, err := e.judge()
		if err != nil {
			return config.InCase(err, e.Case.Values)
		}
		survey := e.survey(v)
		// The survey's tables come first, though its task comes last.
		for _, t := range survey.tables() {
			s.AddTable(t.Output, t.Columns)
		}
		e.Schedule(s)
		s.ScheduleLocal(e.Key, func() *pipeline.Task { return surveyKind.Task(survey, e.Work.Outputs(chains.Outcomes)...) }, survey.tables()...)
		e.Target.ListLabels(s)
		stored, verdicts = append(stored, storedEnsemble{e.Stored(), e.annealing}), append(verdicts, v)
	}
	s.Resolved, s.Headline, s.Notes = stored, results.Optima, tell(s.Name, verdicts)
	return nil
}

func (e ensemble) survey(v verdict) survey {
	a, space := e.annealing, forward.SpaceOf(e.Target.Target)
	s := survey{
		likeness:   likeness{Polished: a.Polish, Likelihood: a.Likelihood(), Varying: e.Target.Traits().Varying, Alike: alikeRows(space)},
		Replicates: e.Count, Variables: e.Target.Variables(), Labels: forward.LabelsOf(e.Target.Target), Readings: a.Readings,
		Theorems: v.theorems(), Gamma0: v.gamma0,
	}
	for _, t := range a.Readings {
		s.Seen = append(s.Seen, a.Seen(t, space.Dimension()))
	}
	return s
}

// alikeRows gathers the rows of a point by their bounds.
func alikeRows(space *forward.Space) (sets [][]int) {
	var bounds [][2]float64
	for row := range space.Names() {
		lower, upper := space.Bounds(row)
		i := slices.Index(bounds, [2]float64{lower, upper})
		if i < 0 {
			i, bounds, sets = len(bounds), append(bounds, [2]float64{lower, upper}), append(sets, nil)
		}
		sets[i] = append(sets[i], row)
	}
	return sets
}
