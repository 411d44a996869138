package chains

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// Outcomes is the output of a shard's task that is no table.
const Outcomes = "outcomes"

// FailureColumns is the schema of the output [results.Failures].
var FailureColumns = table.NewSchema(column.Replicate, column.Iteration, column.Cause)

var shardKind = pipeline.Register("sample", Run)

// Task returns the task that runs the shard. An extendable one, which must have a single
// checkpoint, keeps its chains' last state and goes on from that of a shorter run.
func (s Shard) Task(extendable bool) *pipeline.Task {
	task := s.Target.BuiltBy(shardKind.Task(s))
	if s.Checkpoints = nil; extendable {
		shardKind.Extendable(task, s)
	}
	return task
}

// A worker runs one shard, a block of lanes at a time.
type worker struct {
	Shard
	job       *pipeline.Job
	target    forward.Target
	traits    forward.Traits
	variables []string
	tables    map[string]*table.Writer
	// reporter follows an outside target.
	reporter reporter
	// The rest is room that the blocks take in turn.
	room      gaugeRoom
	workspace diagnostics.Workspace
}

// clock is what times the sampler. The CPU time of a model in another process is out of
// sight, so the wait for it stands in: otherwise its evaluations would seem to be free.
func (w *worker) clock() clock {
	if w.traits.Outside {
		return wallClock()
	}
	return threadClock()
}

// newWorker builds the shard's target, and opens its tables.
func newWorker(job *pipeline.Job, shard Shard) (*worker, error) {
	target, err := shard.Target.Build(job)
	if err != nil {
		return nil, err
	}
	w := &worker{Shard: shard, job: job, target: target, traits: forward.TraitsOf(target), variables: target.Variables(), tables: map[string]*table.Writer{}}
	for _, t := range shard.Tables(target) {
		w.tables[t.Output] = table.NewWriter(job.Output(t.Output), t.Columns)
	}
	return w, nil
}

func (w *worker) closeTables() (err error) {
	for _, t := range w.Tables(w.target) {
		err = errors.Join(err, w.tables[t.Output].Close())
	}
	return err
}

// Run is the work of a shard's task.
func Run(ctx context.Context, job *pipeline.Job, shard Shard) error {
	w, err := newWorker(job, shard)
	if err != nil {
		return err
	}
	w.reporter.Job = job
	if w.target = forward.In(&w.reporter, w.target); !w.traits.Outside {
		// The sampler's time is that of its thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
	}
	for replicates := range shard.Split(shard.width(w.target)) {
		if err := w.run(ctx, replicates); err != nil {
			return err
		}
	}
	return w.closeTables()
}

// run runs the replicates as one block. A failure stops all its lanes, so the
// halves run again until the replicates to blame are alone. No lane's result
// depends on the others, so the rest come out as if nothing had happened. A lone
// replicate has no spare lanes beside it, and so takes no blame for theirs.
func (w *worker) run(ctx context.Context, replicates Range) error {
	err := w.runAttempts(ctx, replicates)
	failure, failed := errors.AsType[*failure](err)
	if !failed {
		return err
	}
	if replicates.Count == 1 {
		w.tables[results.Failures].Row(replicates.First, failure.iteration, failure.cause.Error())
		w.job.Fail(fmt.Errorf("replicate %d %w", replicates.First, failure))
		return nil
	}
	for half := range replicates.Split((replicates.Count + 1) / 2) {
		if err := w.run(ctx, half); err != nil {
			return err
		}
	}
	return nil
}

// A failure is the fault of a replicate, rather than of the machine.
type failure struct {
	iteration int
	cause     error
}

func (f *failure) Error() string {
	return fmt.Sprintf("failed at iteration %d: %v", f.iteration, f.cause)
}

// Tables lists the tables that the shard writes.
func (s Shard) Tables(target forward.Target) []results.Rows {
	tables := []results.Rows{{Output: results.Failures, Columns: FailureColumns}}
	tables = append(tables, s.predictiveTables(target)...)
	kept := s.Below(s.Keep.Replicates)
	if kept == 0 {
		return tables
	}
	draws := len(s.Starts) * (s.Kept() / s.Keep.Thin)
	if s.Keep.Draws {
		tables = append(tables, results.Rows{Output: results.Draws, Columns: DrawColumns(target), Count: kept * draws})
	}
	if s.Keep.Draws && s.First == s.Pictured && hasPlanarRegions(target) {
		tables = append(tables, results.Rows{Output: results.Regions, Columns: regionColumns, Count: draws})
	}
	if s.Keep.Adaptation {
		d := len(target.Variables())
		tables = append(tables, results.Rows{Output: results.Adaptation, Columns: AdaptationColumns, Count: kept * min(s.Iterations()/s.Keep.Thin*d*d, maxHistory)})
	}
	return tables
}
