package stages

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers/anneal"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/optima"
)

func init() {
	register("anneal", "Independent replicates of simulated annealing on each target, as its data come in.", func() kind {
		return &annealSettings{Replicates: 1, Iterations: 10_000, Keep: annealKeep{Thin: 1}}
	})
}

type annealSettings struct {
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
	Keep        annealKeep                      `json:"keep" help:"Which states to write as a table."`
}

type annealKeep struct {
	Draws      bool `json:"draws" help:"Write the states as a table."`
	Thin       int  `json:"thin" min:"1" help:"Write only every so many iterations."`
	Replicates int  `json:"replicates" min:"1" help:"Write only the first so many replicates; the default is all."`
}

func (settings annealSettings) plan(s *stage) error {
	targets, err := gather[*target](s, "a targets stage")
	if err != nil {
		return err
	}
	var all []*ensemble
	for _, t := range targets {
		e, err := settings.ensemble(s, t)
		if err == nil {
			err = checkPlanned(e.Settings, len(targets))
		}
		if err != nil {
			return config.InCase(s.node.Locate(err), t.values)
		}
		all = append(all, e)
	}
	if err := checkShards(all); err != nil {
		return err
	}
	return s.anneal(all)
}

// energyReadings is the number of iterations at which the energy is noted.
const energyReadings = 40

// ensemble decodes the stage's settings for one target, and checks them on it.
func (settings annealSettings) ensemble(s *stage, t *target) (*ensemble, error) {
	settings.Schedule.Choose("auto")
	if err := s.node.Decode(&settings, t.values); err != nil {
		return nil, err
	}
	if settings.Checkpoints > settings.Iterations {
		return nil, setting.Errorf("checkpoints", "is %d, but there are only %d iterations; give fewer", settings.Checkpoints, settings.Iterations)
	}
	shard, err := sampleSettings{
		Replicates: settings.Replicates, Iterations: settings.Iterations, BurnIn: new(0), Starts: settings.Starts, Checkpoints: settings.Checkpoints,
		Keep: chains.Keep{Draws: settings.Keep.Draws, Thin: settings.Keep.Thin, Replicates: settings.Keep.Replicates},
	}.shard(t)
	if err != nil {
		return nil, err
	}
	if len(shard.Starts) > 1 {
		return nil, setting.Errorf("starts", "has %d entries, but a replicate anneals one chain; give one start, or none to disperse the replicates", len(shard.Starts))
	}
	energy, err := settings.energy(t)
	if err != nil {
		return nil, err
	}
	if err := checkSchedule(settings.Schedule, energy); err != nil {
		return nil, setting.At("schedule", err)
	}
	shard.Anneal = &anneal.Settings{
		Energy: energy, Schedule: settings.Schedule, Covariance: settings.Covariance, Polish: settings.Polish,
		Readings: checkpoints(0, settings.Iterations, min(energyReadings, settings.Iterations)),
	}
	if truth, known := t.Target.(forward.Truth); known && t.traits().Varying {
		point, _ := truth.Moments()
		if space := forward.SpaceOf(t.Target); space.Check(point) == nil {
			shard.Anneal.Truth = point[:len(space.Names())]
		}
	}
	e := &ensemble{key: key{t, s.name}, Shard: shard}
	return e, e.rehearse(s.node)
}

// energy says what there is to minimise in a target.
func (settings annealSettings) energy(t *target) (e anneal.Energy, err error) {
	if t.traits().Noisy {
		return e, setting.Errorf("from", "the density of %q is a random estimate, so annealing would end on its luckiest value; sample it instead", t.stage)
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
		return e, setting.Errorf("block", "is for hidden Markov models, but %q has no hmm(...); leave it out", t.stage)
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

// anneal schedules the ensembles and their surveys, and hands them on.
func (s *stage) anneal(ensembles []*ensemble) error {
	var resolved []resolvedEnsemble
	verdicts := make([]verdict, len(ensembles))
	for i, e := range ensembles {
		var err error
		if verdicts[i], err = e.judge(); err != nil {
			return config.InCase(err, e.target.values)
		}
		survey := e.survey(verdicts[i])
		w := &work{key: e.key, local: true, makeTasks: single(func() *pipeline.Task { return survey.Task(e.work.outputs(chains.Outcomes)) })}
		w.writes = survey.Tables()
		for _, t := range w.writes {
			s.addTable(t.Output, t.Columns)
		}
		s.runChains(e)
		s.schedule(w)
		s.listLabels(e.target)
		s.give(e)
		resolved = append(resolved, e.resolve())
	}
	s.resolved, s.headline, s.notes = resolved, results.Optima, s.tell(verdicts)
	return nil
}

func (e *ensemble) survey(v verdict) optima.Survey {
	a, space := e.Anneal, forward.SpaceOf(e.target.Target)
	s := optima.Survey{
		Likeness:   optima.Likeness{Polished: a.Polish, Likelihood: a.Likelihood(), Varying: e.target.traits().Varying, Alike: alikeRows(space)},
		Replicates: e.Count, Variables: e.target.Variables(), Labels: forward.LabelsOf(e.target.Target), Readings: a.Readings,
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
