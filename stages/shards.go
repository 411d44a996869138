package stages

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
	snapshotSeconds   = 1e-6
	variableSeconds   = 200e-9
	partitionSeconds  = 40e-9
	// drawSeconds is what a metric pays to read back one number and rank it.
	drawSeconds = 40e-9
	// keptSeconds is what it costs to write one number of a kept state.
	keptSeconds = 12e-9
)

// seconds estimates the CPU time of all the replicates.
func (e *ensemble) seconds() float64 {
	seconds := float64(e.Count) * e.replicateSeconds()
	for _, r := range e.work.writes {
		seconds += float64(float64(r.Count*len(r.Columns)) * keptSeconds)
	}
	return seconds
}

// replicateSeconds estimates the CPU time of one replicate. It leaves out what
// is kept, so that keeping a few replicates does not move the others' shards.
func (e *ensemble) replicateSeconds() float64 {
	// Each product is rounded on its own, so that all processors choose the same shards.
	d := float64(forward.SpaceOf(e.target.Target).Dimension())
	seconds := float64(e.steps() * e.stepSeconds(e.Algorithm(), e.target.traits().Seconds))
	if e.Fit != nil {
		seconds = e.fitSeconds(e.Fit.First)
	}
	// A snapshot copies the variables, and a partition about as large as the sampler's state.
	snapshot := snapshotSeconds + float64(float64(len(e.target.Variables()))*variableSeconds) + float64(d*d*partitionSeconds)
	for _, t := range e.Checkpoints {
		seconds += snapshot
		for _, m := range e.Recorded {
			if metric, _ := metrics.Lookup(m.Metric); metric.FromDraws != nil {
				seconds += float64(float64(len(e.Starts)*(t-e.BurnIn)) * drawSeconds)
			}
		}
	}
	return seconds
}

// stepSeconds estimates one chain's step, if an evaluation takes so many seconds.
func (e *ensemble) stepSeconds(a samplers.Algorithm, evaluation float64) float64 {
	d := float64(forward.SpaceOf(e.target.Target).Dimension())
	evaluations, work := samplers.Cost(a, int(d))
	return float64((stepSeconds+float64(d*coordinateSeconds)+float64(d*d*matrixSeconds))*work) + float64(evaluations*evaluation)
}

// shardSeconds is long enough to hide the cost of a task, and short enough to share out well.
const shardSeconds = 0.25

// smallShard is the fewest replicates in a shard, unless another process evaluates them.
const smallShard = 8

// shardSize depends on neither the number of replicates nor the number of jobs,
// so more replicates leave the earlier shards as they are. Each size divides the
// one before, and all but 1 are multiples of the widest vector.
func (e *ensemble) shardSize() int {
	if e.target.slowOutside() || e.Fit != nil && e.Fit.Automatic {
		return 1
	}
	seconds := e.replicateSeconds()
	for _, size := range []int{1000, 200, 40} {
		if float64(size)*seconds <= shardSeconds {
			return size
		}
	}
	return smallShard
}

func (e *ensemble) shards() []chains.Range { return slices.Collect(e.Split(e.shardSize())) }

// maxShards bounds the memory of a stage's plan.
const maxShards = 1_000_000

func checkShards(ensembles []*ensemble) error {
	shards := 0
	for _, e := range ensembles {
		shards += 1 + (e.Count-1)/e.shardSize()
	}
	return limitShards(shards)
}

func limitShards(shards int) error {
	if shards > maxShards {
		return setting.Errorf("replicates", "the stage would run %d shards, and the limit is %d; give fewer replicates or cells", shards, maxShards)
	}
	return nil
}
