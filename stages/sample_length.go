package stages

import (
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// Length says how long replicates run. A sample stage has one, and a sampler may have its own.
type Length struct {
	Iterations  int  `json:"iterations" min:"1" max:"10000000000" help:"The number of steps of each chain. Without it, evaluations or samplers, a fit runs until it has converged."`
	Evaluations int  `json:"evaluations,omitempty" min:"10" max:"10000000000" help:"In place of iterations, the evaluations of the target that each replicate takes, warm-up included. burn_in and checkpoints then count those."`
	BurnIn      *int `json:"burn_in" min:"0" help:"The number of first steps that are not kept; the default is half of all."`
}

var lengthKeys = config.Keys(&Length{})

// hasLength reports whether a stage or a sampler says how long it runs.
func hasLength(node config.Node) bool {
	return node.Get("iterations").Given() || node.Get("evaluations").Given()
}

func checkOneLength(node config.Node) error {
	if node.Get("iterations").Given() && node.Get("evaluations").Given() {
		return node.Get("evaluations").Errorf("evaluations takes the place of iterations; remove one of the two")
	}
	return nil
}

// overridden returns the length of a sampler that gives these keys of its own.
// The stage's burn-in holds for it only if both count the same thing.
func (l Length) overridden(own config.Node, values config.Values) (Length, error) {
	if err := checkOneLength(own); err != nil {
		return l, err
	}
	if hasLength(own) && own.Get("evaluations").Given() != (l.Evaluations > 0) {
		l = Length{}
	} else if l.BurnIn != nil {
		l.BurnIn = new(*l.BurnIn)
	}
	return l, own.Decode(&l, values)
}

// setLength gives a shard, which has its starts, its burn-in, search and checkpoints.
func (settings sampleSettings) setLength(shard *chains.Shard, t *cells.Target) error {
	length := settings.Iterations
	if shard.Budget = settings.Evaluations > 0; shard.Budget {
		length = settings.Evaluations
	}
	if shard.BurnIn = length / 2; settings.BurnIn != nil {
		shard.BurnIn = *settings.BurnIn
	}
	shard.Search = settings.search(t)
	switch count := len(shard.Starts); {
	case shard.Budget && length < 4*count:
		return setting.Errorf("evaluations", "is %d, which leaves %d chains hardly a step; give more, or fewer chains", length, count)
	case shard.Budget && shard.Search*count > shard.BurnIn:
		return setting.Errorf("search", "lets the chains take %d evaluations, but the search is a part of the burn-in, which has %d; make it smaller", shard.Search*count, shard.BurnIn)
	}
	return cells.SetLength(shard, length, settings.Checkpoints)
}

// A search may take twice the burn-in. A burn-in that is given may be short for reasons of its own, so the
// search then gets at least ampleSearch evaluations, or as many as take searchSeconds if that is fewer.
const ampleSearch, searchSeconds = 10_000, 10

// search returns the evaluations of a chain's search for modes, or 0 for those that follow from the burn-in.
func (settings sampleSettings) search(t *cells.Target) int {
	if settings.Search > 0 || settings.BurnIn == nil || settings.Evaluations > 0 {
		return settings.Search
	}
	return max(2**settings.BurnIn, int(min(ampleSearch, searchSeconds/t.Traits().Seconds)))
}
