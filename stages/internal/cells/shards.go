package cells

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// Rough costs in seconds. They only size shards and estimate the time left.
const (
	stepSeconds       = 12e-9
	coordinateSeconds = 5e-9
	matrixSeconds     = 0.6e-9
	summarySeconds    = 1e-6
	variableSeconds   = 200e-9
	partitionSeconds  = 40e-9
	// drawSeconds is what a metric pays to read back one number and rank it.
	drawSeconds = 40e-9
	// keptSeconds is what it costs to write one number of a kept state.
	keptSeconds = 12e-9
)

// seconds estimates the CPU time of all the replicates.
func (e *Ensemble) seconds() float64 {
	seconds := float64(float64(e.Count) * e.replicateSeconds())
	if e.Fit == nil {
		seconds += float64(float64(e.Count) * e.searchEvaluations() * e.Target.Traits().Seconds)
	}
	for _, r := range e.Work.Writes {
		seconds += float64(float64(r.Count*len(r.Columns)) * keptSeconds)
	}
	return seconds
}

// replicateSeconds estimates the CPU time of one replicate. It leaves out what
// is kept, so that keeping a few replicates does not move the others' shards.
func (e *Ensemble) replicateSeconds() float64 {
	// Each product is rounded on its own, so that all processors choose the same shards.
	d := float64(forward.SpaceOf(e.Target.Target).Dimension())
	seconds := float64(e.steps() * e.stepSeconds(e.Algorithm(), e.Target.Traits().Seconds))
	if e.Fit != nil {
		seconds = e.FitSeconds(e.Fit.FirstAttempt())
	}
	// A summary copies the variables, and a partition about as large as the sampler's state.
	summary := summarySeconds + float64(float64(len(e.Target.Variables()))*variableSeconds) + float64(entries(e.Algorithm(), d)*partitionSeconds)
	for _, t := range e.Checkpoints {
		seconds += summary
		for _, m := range e.Recorded {
			if metric, _ := metrics.Lookup(m.Metric); metric.FromDraws != nil {
				seconds += float64(float64(len(e.Starts)*e.Steps(t-e.BurnIn)) * drawSeconds)
			}
		}
	}
	return seconds
}

// searchEvaluations is the most that one replicate's search takes beside its steps. A budget covers both.
func (e *Ensemble) searchEvaluations() float64 {
	if e.Budget || !e.searches && e.Fit == nil {
		return 0
	}
	return float64(len(e.Starts) * e.SearchLength())
}

// evaluations estimates those of one replicate with its warm-up. In an automatic fit, they are those of the first attempt.
func (e *Ensemble) evaluations() float64 {
	if e.Budget {
		return float64(e.Length())
	}
	var attempt chains.Attempt
	if e.Fit != nil {
		attempt = e.Fit.FirstAttempt()
	}
	perStep, _ := samplers.Cost(e.Algorithm(), forward.SpaceOf(e.Target.Target).Dimension())
	return float64(e.steps()*perStep*float64(attempt.Stride())) + float64(e.searchEvaluations()*float64(attempt.SearchFactor()))
}

// entries is the size of the algorithm's covariances in d dimensions.
func entries(a samplers.Algorithm, d float64) float64 {
	if samplers.IsLinear(a) {
		return d
	}
	return d * d
}

// stepSeconds estimates one chain's step, if an evaluation takes so many seconds.
func (e *Ensemble) stepSeconds(a samplers.Algorithm, evaluation float64) float64 {
	d := float64(forward.SpaceOf(e.Target.Target).Dimension())
	evaluations, work := samplers.Cost(a, int(d))
	return float64((stepSeconds+float64(d*coordinateSeconds)+float64(entries(a, d)*matrixSeconds))*work) + float64(evaluations*evaluation)
}

// leastOutsideSeconds is what a fit takes a point of another process to cost, if it is said to cost less.
const leastOutsideSeconds = 1e-4

// EvaluationSeconds is what a fit takes a point to cost.
func (e *Ensemble) EvaluationSeconds() float64 {
	if traits := e.Target.Traits(); traits.Outside {
		return max(traits.Seconds, leastOutsideSeconds)
	}
	return e.Target.Traits().Seconds
}

// FitSeconds estimates the CPU time of one replicate's attempt.
func (e *Ensemble) FitSeconds(attempt chains.Attempt) float64 {
	// searchSeconds is what a search spends on a point beside its evaluation.
	const searchSeconds = 150e-9
	steps := float64(e.steps()*float64(attempt.Stride())) * e.stepSeconds(attempt.Algorithm(), e.EvaluationSeconds())
	if attempt.Gradient {
		return steps
	}
	return float64(steps) + float64(e.searchEvaluations()*float64(attempt.SearchFactor())*(searchSeconds+e.EvaluationSeconds()))
}

// ShardSeconds is long enough to hide the cost of a task, and short enough to share out well.
const ShardSeconds = 0.25

// SmallShard is the fewest replicates in a shard, unless another process evaluates them.
const SmallShard = 8

// ShardSize depends on neither the number of replicates nor the number of jobs,
// so more replicates leave the earlier shards as they are. Each size divides the
// one before, and all but 1 are multiples of the widest vector.
func (e *Ensemble) ShardSize() int {
	if e.Imported {
		// Every shard would go through the whole file.
		return e.Count
	}
	if _, elsewhere := e.Sampler.Settings.(Giver); elsewhere || e.Target.slowOutside() || e.Fit != nil && e.Fit.Automatic {
		return 1
	}
	seconds := e.replicateSeconds()
	for _, size := range []int{1000, 200, 40} {
		if float64(size)*seconds <= ShardSeconds {
			return size
		}
	}
	return SmallShard
}

// Shards cuts the replicates into the ranges that tasks run.
func (e *Ensemble) Shards() []chains.Range { return slices.Collect(e.Split(e.ShardSize())) }

// maxShards bounds the memory of a stage's plan.
const maxShards = 1_000_000

// CheckShards refuses a stage whose ensembles have too many shards.
func CheckShards(ensembles []*Ensemble) error {
	shards := 0
	for _, e := range ensembles {
		shards += 1 + (e.Count-1)/e.ShardSize()
	}
	return LimitShards(shards)
}

// LimitShards refuses a stage of too many shards.
func LimitShards(shards int) error {
	if shards > maxShards {
		return setting.Errorf("replicates", "the stage would run %d shards, and the limit is %d; give fewer replicates or cells", shards, maxShards)
	}
	return nil
}
