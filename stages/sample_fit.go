package stages

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// isFit reports whether a sample stage leaves the method to the runner. Tuning
// that only the default sampler takes asks for that sampler, as naming it would.
func isFit(stage config.Node) bool {
	tuned := slices.ContainsFunc(config.Keys(&samplers.AdaptiveMixture{}), func(key string) bool { return stage.Get("tuning").Get(key).Given() })
	return !stage.Get("samplers").Given() && !tuned
}

const (
	fitChains = 4
	// An automatic fit keeps automaticDraws iterations of each chain, after a burn-in of as many.
	automaticDraws = 2000
	// A fit with leastForGradients dimensions begins with gradients, which need a shorter burn-in.
	// With up to mostForFallback, it goes on without them if they fail.
	leastForGradients, gradientBurnIn, mostForFallback = 20, 500, 200

	// A chain's search takes fitSearch evaluations, or searchHessians·d² if that is more. It takes
	// fewer if they would last longer than fitSearchSeconds, but no fewer than leastSearch·d.
	fitSearch, searchHessians, fitSearchSeconds, leastSearch = 40_000, 6, 60, 50

	frugalShare = 0.9

	// The efforts of an automatic fit follow from what an attempt is estimated to cost. The first is not the
	// least if that takes under instantSeconds, and the last takes under longestSeconds unless it is
	// the second. Independent draws are worth an attempt of independentSeconds, and precision one of preciseSeconds.
	mostEffort, instantSeconds, independentSeconds, preciseSeconds, longestSeconds = 5, 0.25, 3, 30, 600
)

// fit returns the one ensemble of a fit, for one of so many targets.
func (settings sampleSettings) fit(node config.Node, t *cells.Target, targets int) ([]*cells.Ensemble, error) {
	automatic, gradient := !hasLength(node), wantsGradients(t)
	switch {
	case automatic && gradient && (settings.BurnIn == nil || *settings.BurnIn < gradientBurnIn):
		// A shorter burn-in leaves the scouts no time, and the chains could agree on one mode by chance.
		settings.BurnIn = new(gradientBurnIn)
	case automatic && settings.BurnIn == nil:
		settings.BurnIn = new(automaticDraws)
	}
	if automatic {
		settings.Iterations = *settings.BurnIn + automaticDraws
	}
	if settings.Chains == 0 && !settings.Starts.Given() {
		settings.Chains = fitChains
	}
	shard, err := settings.shard(t)
	if err != nil {
		return nil, err
	}
	for i := 0; automatic && len(shard.Starts) < fitChains; i++ {
		shard.Starts = append(shard.Starts, shard.Starts[i])
	}
	e := cells.NewEnsemble(t, samplers.AutoName, shard)
	if e.Fit, e.Search = (&chains.Fit{Automatic: automatic}), settings.Search; e.Search == 0 {
		d := forward.SpaceOf(t.Target).Dimension()
		e.Search = max(int(min(float64(max(fitSearch, searchHessians*d*d)), fitSearchSeconds/e.EvaluationSeconds())), leastSearch*d)
		if e.Budget {
			e.Search = min(e.Search, int(chains.SearchShare*float64(e.BurnIn))/len(e.Starts))
			// Chains that start at the mode need little burn-in, so a search that is short of evaluations gets nearly all of it.
			e.Search = max(e.Search, min(samplers.FrugalBelow(t.Traits(), d), int(frugalShare*float64(e.BurnIn))/len(e.Starts)))
		}
	}
	if gradient {
		e.Fit.Gradient = &chains.Efforts{}
	}
	if automatic {
		setEfforts(e)
	}
	if err := cells.CheckPlanned(shard.Settings, targets); err != nil {
		return nil, err
	}
	return []*cells.Ensemble{e}, e.DryRun(node)
}

// wantsGradients reports whether a fit begins with gradients. They do not show a jump, so a density
// that has one goes without them if it can. Nor do they lead into a mixture's narrow or distant component.
func wantsGradients(t *cells.Target) bool {
	d, traits := forward.SpaceOf(t.Target).Dimension(), t.Traits()
	smooth := !traits.Jumps && (!traits.Multimodal || d > mostForFallback)
	return traits.Gradient && (d >= leastForGradients && smooth || d > samplers.MaxQuadratic)
}

func setEfforts(e *cells.Ensemble) {
	f := e.Fit
	if f.Gradient == nil {
		f.First = min(largestEffort(e, false, instantSeconds), 1)
		f.Efforts = effortsFrom(f.First, e, false)
		return
	}
	// The method without gradients needs the longer burn-in of effort 1.
	*f.Gradient, f.First = effortsFrom(0, e, true), 1
	// With gradients, divergences are the sign of a tail that the chains fall short of.
	f.Gradient.Independent = 0
	if forward.SpaceOf(e.Target.Target).Dimension() <= mostForFallback {
		f.Efforts = effortsFrom(f.First, e, false)
	}
}

func effortsFrom(first int, e *cells.Ensemble, gradient bool) chains.Efforts {
	return chains.Efforts{
		First: first, Independent: largestEffort(e, gradient, independentSeconds),
		Precise: largestEffort(e, gradient, preciseSeconds), Last: max(largestEffort(e, gradient, longestSeconds), first+1),
	}
}

// largestEffort returns that of the last attempt which takes no more than so many seconds, or 0.
func largestEffort(e *cells.Ensemble, gradient bool, seconds float64) (effort int) {
	for effort < mostEffort && e.FitSeconds(e.Fit.Attempt(effort+1, gradient)) <= seconds {
		effort++
	}
	return effort
}
