package cells

import (
	"errors"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/panics"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// maxSummarised is how many numbers may be stored of one replicate.
const maxSummarised = 4_000_000

// DryRun starts the first replicate, so that whatever is wrong with the
// starts, or with the sampler's settings given, shows before anything runs.
func (e *Ensemble) DryRun(given config.Node) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = setting.Errorf("starts", "%s cannot start: %v", e.SamplerName, panics.Error(cause))
		}
	}()
	if d := forward.SpaceOf(e.Target.Target).Dimension(); d > samplers.MaxQuadratic && !samplers.IsLinear(e.Algorithm()) {
		return given.Errorf("%s takes at most %d parameters, since its cost grows with their square, and the model has %d; give fewer, or use a sampler with gradients, such as nuts, on a model that gives them",
			e.SamplerName, samplers.MaxQuadratic, d)
	}
	if bytes := e.LaneBytes(e.Target.Target); bytes > chains.MaxBytes {
		return given.Errorf("a replicate of %s would take %s of memory, and the limit is %s; give fewer dimensions, chains, regions, components, rungs or simulated rows, or with reassign a smaller adapt_after",
			e.SamplerName, gigabytes(bytes), gigabytes(chains.MaxBytes))
	}
	block, err := samplers.NewBlock(e.Target.Target, e.Lanes(chains.Range{Count: 1}), e.Starts)
	if fault, broken := errors.AsType[*forward.Fault](err); broken {
		return e.Target.Model.Locate(fault)
	} else if err != nil {
		return setting.At("starts", err)
	}
	defer block.Close()
	run, err := samplers.Start(e.Algorithm(), block)
	if err == nil {
		err = run.Search(0, nil)
	}
	if fault, broken := errors.AsType[*forward.Fault](err); broken {
		return e.Target.Model.Locate(fault)
	} else if err != nil {
		return given.Locate(err)
	}
	e.searches = run.WarmsUp()
	size := 3 * len(e.Target.Variables())
	if regional, ok := run.Sampler.(samplers.Regional); ok {
		size += len(regional.Partition(0).Values)
	}
	if size *= len(e.Checkpoints); size > maxSummarised {
		return setting.Errorf("checkpoints", "%s would store %d numbers of each replicate, and the limit is %d; give fewer", e.SamplerName, size, maxSummarised)
	}
	return nil
}
