package chains

import (
	"context"
	"errors"
	"runtime"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/panics"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A block is replicates that step together, with all that watches them.
type block struct {
	*samplers.Block
	worker *worker
	// replicates take the first lanes. Any others run the replicates that would follow, unseen.
	replicates Range
	sampler    samplers.Sampler
	stopwatch  *stopwatch

	totals    *totals
	recorders *recorders
	keepers   []keeper
	// watchers holds the keepers, and the recorders and the annealing's log if there are any.
	watchers []watcher
	// annealing is nil in a sample stage.
	annealing *annealLog
}

// A watcher sees the start and every step.
type watcher interface {
	watch(b *block) error
}

// A keeper holds rows for a table aside until its block has ended well.
type keeper interface {
	watcher
	write(b *block) error
	Close() error
}

// runBlock writes all the outputs of the replicates, or none and returns a [*failure].
func (w *worker) runBlock(ctx context.Context, replicates Range) error {
	if !w.outside() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
	}
	b := &block{Block: &samplers.Block{}, worker: w, replicates: replicates}
	defer b.close()
	outcomes, err := b.run(ctx)
	if err != nil {
		return err
	}
	steps := int64(replicates.Count) * int64(len(b.Chains)) * int64(b.Iteration)
	w.job.AddTiming(pipeline.Timing{Own: b.stopwatch.read(), Wall: w.outside(), Repeats: replicates.Count, Steps: steps})
	for _, k := range b.keepers {
		if err := k.write(b); err != nil {
			return err
		}
	}
	return writeOutcomes(w.job.Output(Outcomes), outcomes)
}

func (b *block) run(ctx context.Context) (outcomes []Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = b.failed(panics.Error(cause))
		}
	}()
	if err := b.start(); err != nil {
		return nil, err
	}
	outcomes = make([]Outcome, b.replicates.Count)
	for _, checkpoint := range b.worker.Checkpoints {
		for b.Iteration < checkpoint {
			if err := b.step(ctx); err != nil {
				return nil, err
			}
		}
		if err := b.snapshot(ctx, outcomes); err != nil {
			return nil, err
		}
	}
	defer b.stopwatch.pause()()
	// An energy may well be level far from its minimum.
	if _, harmless := b.worker.target.(forward.Vectorised); harmless && b.annealing == nil {
		if err := b.Adrift(); err != nil {
			return nil, b.failed(err)
		}
	}
	parameters := len(b.Chart.Space.Names())
	for lane := range outcomes {
		outcomes[lane].LowestAcceptance, outcomes[lane].Rhat = b.totals.lowestAcceptance(lane), b.totals.splitRhat(lane)
		outcomes[lane].SpreadRatio, outcomes[lane].Level = b.totals.spreadRatio(lane, parameters), b.Level(lane)
		outcomes[lane].Undefined, outcomes[lane].FirstUndefined = b.Undefined(lane)
		if b.annealing != nil {
			outcomes[lane].Annealed = b.annealing.outcome(lane)
		}
	}
	return outcomes, nil
}

func (b *block) start() error {
	w := b.worker
	inLanes := Range{b.replicates.First, w.padded(w.target, b.replicates.Count)}
	subject := metrics.Subject{Target: w.target, Replicates: w.Target.Replicates(inLanes)}
	started, err := samplers.NewBlock(w.target, subject.Replicates, w.Starts)
	if err != nil {
		return b.failed(err)
	}
	b.Block = started
	b.Iterations, b.BurnIn = w.Iterations(), w.BurnIn
	b.stopwatch = startStopwatch(w.clock(), wallClock())
	if b.sampler, err = w.Algorithm().Start(started); err != nil {
		return b.failed(err)
	}
	b.stopwatch.read()
	defer b.stopwatch.pause()()
	if b.annealing = newAnnealLog(b); b.annealing != nil {
		b.watchers = append(b.watchers, b.annealing)
	}
	b.totals, b.recorders = &totals{halfway: w.Kept() / 2}, newRecorders(w, subject)
	if len(w.Recorded) > 0 {
		b.watchers = append(b.watchers, b.recorders)
	}
	if kept := b.replicates.Below(w.Keep.Replicates); kept > 0 {
		if w.Keep.Draws {
			b.keepers = append(b.keepers, newDrawKeeper(b, kept))
		}
		if adaptive, ok := b.sampler.(samplers.Adaptive); ok && w.Keep.Adaptation {
			b.keepers = append(b.keepers, newHistoryKeeper(b, adaptive, kept))
		}
	}
	for _, k := range b.keepers {
		b.watchers = append(b.watchers, k)
	}
	return b.show()
}

// glance is the number of steps between looks at how a block is doing.
const glance = 256

func (b *block) step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// The watchers set to work after the burn-in, and take their memory in the first step.
	if b.Iteration == b.worker.BurnIn || b.Iteration == b.worker.BurnIn+1 {
		b.stopwatch.read()
	}
	probing := b.stopwatch.probing()
	if probing {
		b.stopwatch.begin()
	}
	if err := b.Advance(b.sampler); err != nil {
		return b.failed(err)
	}
	if probing {
		b.stopwatch.moved()
		defer b.stopwatch.watched()
	}
	if b.Iteration > b.worker.BurnIn {
		b.totals.record(b.Observe())
	}
	if b.Iteration%glance == 0 {
		b.reportProgress()
		if err := b.RunOff(); err != nil {
			return b.failed(err)
		}
	}
	return b.show()
}

func (b *block) show() error {
	for _, w := range b.watchers {
		if err := w.watch(b); err != nil {
			return err
		}
	}
	return nil
}

// snapshot adds the present state of each lane to its outcome.
func (b *block) snapshot(ctx context.Context, outcomes []Outcome) error {
	defer b.stopwatch.pause()()
	if err := b.RunOff(); err != nil {
		return b.failed(err)
	}
	regional, hasRegions := b.sampler.(samplers.Regional)
	for lane := range outcomes {
		s := Snapshot{Summary: b.totals.summary(lane)}
		s.Replicate, s.Evaluations, s.Last = b.replicates.First+lane, float64(b.Evaluations(lane)), b.Observe()[0].Variables.Column(nil, lane)
		if b.annealing != nil {
			s.Estimate = b.annealing.Estimate(b.Block, lane)
		}
		if hasRegions {
			s.Partition = regional.Partition(lane)
		}
		var err error
		if s.Recorded, err = b.recorders.values(ctx, lane); err != nil {
			return err
		}
		outcomes[lane].Snapshots = append(outcomes[lane].Snapshots, s)
	}
	return nil
}

// failed blames the block's replicates, unless the whole model is at fault.
func (b *block) failed(cause error) error {
	if fault, broken := errors.AsType[*forward.Fault](cause); broken {
		return fault
	}
	return &failure{b.Iteration, cause}
}

func (b *block) reportProgress() {
	w := b.worker
	done := float64(b.replicates.First-w.First) + float64(b.replicates.Count)*float64(b.Iteration)/float64(w.Iterations())
	w.job.Progress(done / float64(w.Count))
}

// close frees the target's resources and the scratch files, which are of no more use.
func (b *block) close() {
	if b.Chart != nil {
		_ = b.Close()
	}
	for _, k := range b.keepers {
		_ = k.Close()
	}
	if b.recorders != nil {
		_ = b.recorders.Close()
	}
}
