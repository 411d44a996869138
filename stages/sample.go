package stages

import (
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

func init() {
	register(results.Sample, "Independent replicates of each sampler on each target.", func() kind {
		return &sampleSettings{Replicates: 1, Iterations: 10_000, Keep: chains.Keep{Thin: 1}}
	})
}

type sampleSettings struct {
	From        []string    `json:"from" help:"The targets stages to sample."`
	Replicates  int         `json:"replicates" min:"1" max:"10000000" help:"The number of independent repeats."`
	Iterations  int         `json:"iterations" min:"1" max:"10000000000" help:"The number of steps of each chain. Without it or samplers, a fit runs until it has converged."`
	BurnIn      *int        `json:"burn_in" min:"0" help:"The number of first steps that are not kept; the default is half of all."`
	Search      int         `json:"search" min:"1" help:"The most evaluations that the warm-up's search for modes may take for each chain; the default follows from the burn-in and from what an evaluation costs."`
	Chains      int         `json:"chains" min:"1" max:"1000" help:"The number of chains in a replicate, by default one for each start, and four in a fit. In a race they share their adaptation."`
	Starts      config.Node `json:"starts" help:"Where each chain starts: a vector, or a map from the parameters' names. By default the starts are dispersed."`
	Samplers    config.Node `json:"samplers" help:"A list of kinds of sampler, or a map from names to their settings. Without it, the stage is a fit, and the runner picks the method."`
	Tuning      config.Node `json:"tuning" help:"Settings for every sampler that has them; a sampler's own entry wins."`
	Checkpoints int         `json:"checkpoints" min:"1" max:"1000" help:"Measure at this many log-spaced iterations, not only at the last."`
	Keep        chains.Keep `json:"keep" help:"Which states to write as tables."`
}

// maxCells bounds the memory of a stage's plan.
const maxCells = 500_000

func (settings sampleSettings) plan(s *stage) error {
	targets, err := gather[*target](s, "a targets stage")
	if err != nil {
		return err
	}
	entries, err := samplerEntries(s.node)
	if err != nil {
		return err
	}
	if cells := len(targets) * len(entries); cells > maxCells {
		return s.nameNode.Errorf("the stage has %d cells, and the limit is %d; give fewer cases or samplers", cells, maxCells)
	}
	var all []*ensemble
	for _, t := range targets {
		ensembles, err := settings.ensembles(s.node, t, entries, len(targets))
		if err != nil {
			return config.InCase(s.node.Locate(err), t.values)
		}
		all = append(all, ensembles...)
	}
	if err := checkShards(all); err != nil {
		return err
	}
	s.notes = unusedTuning(s.node.Get("tuning"), all)
	if s.node.Get("burn_in").Given() && (s.node.Get("iterations").Given() || !isFit(s.node)) {
		allowExtension(all)
	}
	s.sample(all)
	return nil
}

// ensembles decodes the stage's settings for one of so many targets, and checks each sampler on it.
func (settings sampleSettings) ensembles(node config.Node, t *target, entries []config.Entry, targets int) ([]*ensemble, error) {
	if err := node.Decode(&settings, t.values); err != nil {
		return nil, err
	}
	if isFit(node) {
		return settings.fit(node, t, targets)
	}
	shard, err := settings.shard(t)
	if err != nil {
		return nil, err
	}
	if err := checkPlanned(shard.Settings, targets*len(entries)); err != nil {
		return nil, err
	}
	ensembles := make([]*ensemble, len(entries))
	for i, entry := range entries {
		var sampler setting.Choice[samplers.Algorithm]
		given, err := entry.DecodeChoice(&sampler, settings.Tuning, t.values)
		if err != nil {
			return nil, err
		}
		shard.Sampler = sampler
		ensembles[i] = &ensemble{key: key{t, entry.Key}, Shard: shard}
		if err := ensembles[i].rehearse(given); err != nil {
			return nil, err
		}
	}
	return ensembles, nil
}

// shard resolves all that the samplers of one target have in common.
func (settings sampleSettings) shard(t *target) (shard chains.Shard, err error) {
	shard = chains.Shard{Target: t.spec, Range: chains.Range{Count: settings.Replicates}, Keep: settings.Keep}
	if shard.BurnIn = settings.Iterations / 2; settings.BurnIn != nil {
		shard.BurnIn = *settings.BurnIn
	}
	shard.Search = settings.search(t)
	kept := settings.Iterations - shard.BurnIn
	switch {
	case kept <= 0:
		return shard, setting.Errorf("burn_in", "is %d, which keeps none of the %d iterations; make it smaller than iterations", shard.BurnIn, settings.Iterations)
	case settings.Checkpoints > kept:
		return shard, setting.Errorf("checkpoints", "is %d, but only %d iterations follow the burn-in; give fewer", settings.Checkpoints, kept)
	case shard.Keep.Draws && shard.Keep.Thin > kept:
		return shard, setting.At("keep", setting.Errorf("thin", "is %d, which writes none of the %d iterations after the burn-in; make it smaller", shard.Keep.Thin, kept))
	}
	if shard.Keep.Replicates == 0 || shard.Keep.Replicates > shard.Count {
		shard.Keep.Replicates = shard.Count
	}
	shard.Checkpoints = checkpoints(shard.BurnIn, settings.Iterations, settings.Checkpoints)
	shard.Starts, err = resolveStarts(settings.Starts, settings.Chains, t)
	return shard, err
}

// A search may take twice the burn-in. A burn-in that is given may be short for reasons of its own, so the
// search then gets at least ampleSearch evaluations, or as many as take searchSeconds if that is fewer.
const ampleSearch, searchSeconds = 10_000, 10

// search returns the evaluations of a chain's search for modes, or 0 for twice the burn-in.
func (settings sampleSettings) search(t *target) int {
	if settings.Search > 0 || settings.BurnIn == nil {
		return settings.Search
	}
	return max(2**settings.BurnIn, int(min(ampleSearch, searchSeconds/t.traits().Seconds)))
}

// sample schedules the ensembles, which come target by target, and hands them on.
func (s *stage) sample(ensembles []*ensemble) {
	s.addTable(results.Main, chains.ReviewColumns)
	var resolved []resolvedEnsemble
	var reviews []*work
	for i, e := range ensembles {
		s.runChains(e)
		reviews = append(reviews, s.review(e))
		if e.Keep.Draws && (i == 0 || e.target != ensembles[i-1].target) {
			s.drawTruth(e.target)
			s.listLabels(e.target)
		}
		s.give(e)
		resolved = append(resolved, e.resolve())
	}
	if ensembles[0].Fit == nil {
		s.warnOfTrouble(reviews)
	} else {
		s.headline = results.Posterior
	}
	s.resolved = resolved
}
