// Package anneal is the anneal stage: it runs replicates of simulated annealing, says which
// theorems cover them, and sorts them by where they ended.
package anneal

import (
	"fmt"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers/anneal"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Anneal, "Independent replicates of simulated annealing on each target, as its data come in.", func() plan.Kind {
		return &stageSettings{Replicates: 1, Iterations: 10_000, Keep: keep{Thin: 1}}
	})
}

type stageSettings struct {
	From        []string                        `json:"from" help:"The targets stages to anneal."`
	Replicates  int                             `json:"replicates" min:"1" max:"1000000" help:"The number of independent repeats."`
	Iterations  int                             `json:"iterations" min:"1" max:"10000000000" help:"The number of Metropolis steps."`
	Schedule    setting.Choice[anneal.Schedule] `json:"schedule" help:"How the inverse temperature beta grows with the step n; the default is auto."`
	Covariance  forward.Covariance              `json:"covariance" help:"The covariance of a fixed normal proposal. Without it, the proposals adapt."`
	Starts      config.Node                     `json:"starts" help:"A list of one start: a vector, or a map from the parameters' names. By default the starts are dispersed."`
	Arrival     *int                            `json:"arrival" min:"0" help:"The step by which all the observations are in; the default is a third of the iterations, and 0 gives all at once."`
	Block       int                             `json:"block" min:"2" help:"Cuts a hidden Markov model's series into blocks of this length, each started from the stationary law."`
	Polish      bool                            `json:"polish" help:"End with a local search on the exact density of all the data."`
	Checkpoints int                             `json:"checkpoints" min:"1" max:"1000" help:"Measure at this many log-spaced iterations, not only at the last."`
	Keep        keep                            `json:"keep" help:"Which states to write as a table."`
}

type keep struct {
	Draws      bool `json:"draws" help:"Write the states as a table."`
	Thin       int  `json:"thin" min:"1" help:"Write only every so many iterations."`
	Replicates int  `json:"replicates" min:"1" help:"Write only the first so many replicates; the default is all."`
}

func (settings stageSettings) Plan(s *plan.Stage) error {
	targets, err := plan.Gather[*cells.Target](s, "a targets stage")
	if err != nil {
		return err
	}
	var all []ensemble
	var ensembles []*cells.Ensemble
	for _, t := range targets {
		e, err := settings.ensemble(s, t)
		if err == nil {
			err = cells.CheckPlanned(e.Settings, len(targets))
		}
		if err != nil {
			return s.InCase(t.Case, err)
		}
		all, ensembles = append(all, e), append(ensembles, e.Ensemble)
	}
	if err := cells.CheckShards(ensembles); err != nil {
		return err
	}
	return schedule(s, all)
}

func (stageSettings) Restore(s *plan.Stage, stored results.Stage, r plan.Replicate) error {
	found, err := cells.Find[storedEnsemble](stored, r.Cell)
	if err != nil {
		return err
	}
	return schedule(s, []ensemble{annealed(found.Restore(s, r.Number), found.Anneal)})
}

// energyReadings is the number of iterations at which the energy is noted.
const energyReadings = 40

// ensemble decodes the stage's settings for one target, and checks them on it.
func (settings stageSettings) ensemble(s *plan.Stage, t *cells.Target) (e ensemble, err error) {
	settings.Schedule.Choose("auto")
	if err := s.Node.Decode(&settings, t.Values); err != nil {
		return e, err
	}
	shard, err := settings.shard(t)
	if err != nil {
		return e, err
	}
	energy, err := settings.energy(t)
	if err != nil {
		return e, err
	}
	if err := checkSchedule(settings.Schedule, energy); err != nil {
		return e, setting.At("schedule", err)
	}
	a := &anneal.Settings{
		Energy: energy, Schedule: settings.Schedule, Covariance: settings.Covariance, Polish: settings.Polish,
		Readings: cells.Checkpoints(0, settings.Iterations, min(energyReadings, settings.Iterations)),
	}
	if truth, known := t.Target.(forward.Truth); known && t.Traits().Varying {
		point, _ := truth.Moments()
		if space := forward.SpaceOf(t.Target); space.Check(point) == nil {
			a.Truth = point[:len(space.Names())]
		}
	}
	e = annealed(cells.NewEnsemble(t, s.Name, shard), a)
	return e, e.DryRun(s.Node)
}

// shard resolves the replicates' length and start, and what they keep.
func (settings stageSettings) shard(t *cells.Target) (shard chains.Shard, err error) {
	if settings.Checkpoints > settings.Iterations {
		return shard, setting.Errorf("checkpoints", "is %d, but there are only %d iterations; give fewer", settings.Checkpoints, settings.Iterations)
	}
	shard.Count, shard.Keep = settings.Replicates, chains.Keep{Draws: settings.Keep.Draws, Thin: settings.Keep.Thin, Replicates: settings.Keep.Replicates}
	if err := cells.SetLength(&shard, settings.Iterations, settings.Checkpoints); err != nil {
		return shard, err
	}
	if shard.Starts, err = cells.ResolveStarts(settings.Starts, 0, t); len(shard.Starts) > 1 {
		err = setting.Errorf("starts", "has %d entries, but a replicate anneals one chain; give one start, or none to disperse the replicates", len(shard.Starts))
	}
	return shard, err
}

// energy says what there is to minimise in a target.
func (settings stageSettings) energy(t *cells.Target) (e anneal.Energy, err error) {
	if t.Traits().Noisy {
		return e, setting.Errorf("from", "the density of %q is a random estimate, so annealing would end on its luckiest value; sample it instead", t.Stage)
	}
	hidden := false
	if sequential, ok := t.Target.(forward.Sequential); ok {
		e.Observations, e.Smoothed, hidden = sequential.Observations(), sequential.Smoothed(), sequential.Hidden()
	}
	if e.Block, e.Arrival = settings.Block, anneal.DefaultArrival(settings.Iterations); settings.Arrival != nil {
		e.Arrival = *settings.Arrival
	}
	switch {
	case e.Block > 0 && !hidden:
		return e, setting.Errorf("block", "is for hidden Markov models, but %q has no hmm(...); leave it out", t.Stage)
	case e.Arrival > settings.Iterations:
		return e, setting.Errorf("arrival", "is %d, so some observations would come after the last of the %d iterations; make it no larger than iterations", e.Arrival, settings.Iterations)
	}
	return e, nil
}

// checkSchedule refuses a schedule that cools faster than the energy comes to be known.
func checkSchedule(schedule setting.Choice[anneal.Schedule], e anneal.Energy) error {
	if e.Arrives() && schedule.Settings.Growth() >= e.Rate() {
		return fmt.Errorf("the error delta_n of the estimated energy falls only as n^-%g while data arrive, so under this %s schedule beta_n delta_n cannot vanish, "+
			"and the chain would freeze on noise; use auto, log, or power with an exponent below %[1]g, or give all the data at once with \"arrival: 0\"", e.Rate(), schedule.Kind)
	}
	return schedule.Settings.Check()
}
