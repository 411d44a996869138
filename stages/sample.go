package stages

import (
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Sample, "Independent replicates of each sampler on each target.", func() plan.Kind {
		return &sampleSettings{Replicates: 1, Length: Length{Iterations: 10_000}, Keep: chains.Keep{Thin: 1}}
	})
}

type sampleSettings struct {
	From       []string `json:"from" help:"The targets stages to sample."`
	Replicates int      `json:"replicates" min:"1" max:"10000000" help:"The number of independent repeats."`
	Length
	Search      int         `json:"search" min:"1" help:"The most evaluations that the warm-up's search for modes may take for each chain; the default follows from the burn-in and from what an evaluation costs."`
	Chains      int         `json:"chains" min:"1" max:"1000" help:"The number of chains in a replicate, by default one for each start, and four in a fit. In a race they share their adaptation."`
	Starts      config.Node `json:"starts" help:"Where each chain starts: a vector, or a map from the parameters' names. By default the starts are dispersed."`
	Samplers    config.Node `json:"samplers" help:"A list of kinds of sampler, or a map from names to their settings, which may include a grid and a length of their own. Without it, the stage is a fit, and the runner picks the method."`
	Tuning      config.Node `json:"tuning" help:"Settings for every sampler that has them; a sampler's own entry wins."`
	Checkpoints int         `json:"checkpoints" min:"1" max:"1000" help:"Measure at this many log-spaced iterations or evaluations, not only at the last."`
	Keep        chains.Keep `json:"keep" help:"Which states to write as tables."`
}

// maxCells bounds the memory of a stage's plan.
const maxCells = 500_000

func (settings sampleSettings) Plan(s *plan.Stage) error {
	targets, err := plan.Gather[*cells.Target](s, "a targets stage")
	if err != nil {
		return err
	}
	if err := checkOneLength(s.Node); err != nil {
		return err
	}
	entries, err := entrants(s.Node)
	if err != nil {
		return err
	}
	if count := len(targets) * len(entries); count > maxCells {
		return s.Errorf("the stage has %d cells, and the limit is %d; give fewer cases or samplers", count, maxCells)
	}
	var all []*cells.Ensemble
	for _, t := range targets {
		ensembles, err := settings.ensembles(s.Node, t, entries, len(targets))
		if err != nil {
			return s.InCase(t.Case, err)
		}
		all = append(all, ensembles...)
	}
	if err := cells.CheckShards(all); err != nil {
		return err
	}
	s.Notes = unusedTuning(s.Node.Get("tuning"), all)
	if s.Node.Get("burn_in").Given() && (s.Node.Get("iterations").Given() || !isFit(s.Node)) {
		allowExtension(all)
	}
	askForDrawnData(all)
	sample(s, all)
	return nil
}

// ensembles decodes the stage's settings for one of so many targets, and checks each sampler on it.
func (settings sampleSettings) ensembles(node config.Node, t *cells.Target, entries []entrant, targets int) ([]*cells.Ensemble, error) {
	if err := node.Decode(&settings, t.Values); err != nil {
		return nil, err
	}
	if isFit(node) {
		return settings.fit(node, t, targets)
	}
	shard, err := settings.shard(t)
	if err != nil {
		return nil, err
	}
	if err := cells.CheckPlanned(shard.Settings, targets*len(entries)); err != nil {
		return nil, err
	}
	ensembles := make([]*cells.Ensemble, len(entries))
	for i, entry := range entries {
		if ensembles[i], err = settings.enter(node, entry, t, shard); err != nil {
			return nil, err
		}
	}
	return ensembles, nil
}

// enter checks one sampler of a race on a target, and returns its ensemble. The shard holds what all the samplers have in common.
func (settings sampleSettings) enter(stage config.Node, entry entrant, t *cells.Target, shard chains.Shard) (e *cells.Ensemble, err error) {
	if own := entry.Value.Only(entry.lengthKeys...); len(own.Keys()) > 0 {
		if settings.Length, err = settings.overridden(own, t.Values); err != nil {
			return nil, err
		}
		if err := settings.setLength(&shard, t); err != nil {
			return nil, own.Over(stage).Locate(err)
		}
		entry.Value = entry.Value.Without(entry.lengthKeys...)
	}
	given, err := entry.DecodeChoice(&shard.Sampler, settings.Tuning, t.Values)
	if err != nil {
		return nil, err
	}
	e = cells.NewEnsemble(t, entry.name, shard)
	if e.Grid, err = entry.gridPoint(t.Values); err != nil {
		return nil, err
	}
	return e, e.DryRun(given)
}

// shard resolves all that the samplers of one target have in common.
func (settings sampleSettings) shard(t *cells.Target) (shard chains.Shard, err error) {
	shard = chains.Shard{Range: chains.Range{Count: settings.Replicates}, Keep: settings.Keep}
	if shard.Starts, err = cells.ResolveStarts(settings.Starts, settings.Chains, t); err != nil {
		return shard, err
	}
	return shard, settings.setLength(&shard, t)
}

func (sampleSettings) Restore(s *plan.Stage, stored results.Stage, r plan.Replicate) error {
	found, err := cells.Find[cells.Stored](stored, r.Cell)
	if err != nil {
		return err
	}
	setting.MoveFiles(&found, r.Follow)
	e := found.Restore(s, r.Number)
	e.Keep.Adaptation = true
	sample(s, []*cells.Ensemble{e})
	return nil
}

// sample schedules the ensembles, which come target by target, and hands them on.
func sample(s *plan.Stage, ensembles []*cells.Ensemble) {
	s.AddTable(results.Main, chains.ReviewColumns)
	var resolved []cells.Stored
	var reviews []*plan.Work
	for i, e := range ensembles {
		e.Schedule(s)
		reviews = append(reviews, review(s, e))
		if e.Keep.Draws && (i == 0 || e.Target != ensembles[i-1].Target) {
			drawTruth(s, e.Target)
			e.Target.ListLabels(s)
		}
		resolved = append(resolved, e.Stored())
	}
	if ensembles[0].Fit == nil {
		warnOfTrouble(s, reviews)
	} else {
		s.Headline = results.Posterior
	}
	s.Resolved = resolved
}
