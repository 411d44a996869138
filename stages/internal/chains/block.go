package chains

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/panics"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

// A block is replicates that step together, with all that watches them.
type block struct {
	*samplers.Run
	worker *worker
	// replicates take the first lanes. Any others run the replicates that would follow, unseen.
	replicates Range
	// width counts the replicates with those.
	width int
	Attempt
	// iteration counts those that are finished. The run's own Iteration counts steps, of which each has Stride.
	iteration int
	// spans has an entry for each replicate, and burnIn is the least of theirs.
	spans  []span
	burnIn int
	// meter is nil without a budget.
	meter *meter
	// earlier is what the attempts before this one cost.
	earlier cost

	saving
	stopwatch *stopwatch

	totals    *totals
	recorders *recorders
	// diagnoser is nil unless the block is a fit.
	diagnoser *diagnoser
	keepers   []keeper
	// watchers holds the keepers, the diagnoser, the meter, and the recorders if there is anything to record.
	watchers []watcher
	outcomes []Outcome
}

// A watcher sees the start and every iteration.
type watcher interface {
	watch(b *block) error
	state.Value
}

// A keeper holds rows for a table aside until its block has ended well.
type keeper interface {
	watcher
	write(b *block) error
}

func (b *block) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = b.failed(panics.Error(cause))
		}
	}()
	if err := b.resume(ctx); err != nil {
		return err
	}
	if b.worker.Budget {
		return b.spend(ctx)
	}
	for _, checkpoint := range b.worker.Checkpoints[len(b.outcomes[0].Summaries):] {
		for b.iteration < checkpoint {
			if err := b.step(ctx); err != nil {
				return err
			}
			if err := b.saveIfDue(ctx); err != nil {
				return err
			}
		}
		if err := b.summariseAll(ctx); err != nil {
			return err
		}
	}
	return nil
}

// start places the chains, lets them search with so many evaluations in each lane, and sets up what watches them.
func (b *block) start(evaluations int, journal samplers.Journal) error {
	w := b.worker
	inLanes, algorithm := Range{b.replicates.First, b.width}, w.Algorithm()
	if w.Fit != nil {
		algorithm = b.Algorithm()
	}
	chains, err := samplers.NewBlock(w.target, w.Lanes(inLanes), w.Starts)
	if err != nil {
		return b.failed(err)
	}
	chains.BurnIn, b.stopwatch = w.BurnIn*b.Stride(), startStopwatch(w.clock(), wallClock())
	if w.Budget {
		chains.SetBudget(w.budget(), algorithm)
	}
	if b.Run, err = samplers.Start(algorithm, chains); err == nil {
		err = b.Search(evaluations, journal)
	}
	if err != nil {
		return b.failed(err)
	}
	b.stopwatch.read()
	defer b.stopwatch.pause()()
	b.outcomes, b.spans = make([]Outcome, b.replicates.Count), w.newSpans(b.replicates.Count)
	b.burnIn = b.spans[0].burnIn
	b.totals, b.recorders = newTotals(b.Observe(), w.Kept()*b.Stride(), w.job.Extendable()), newRecorders(b, metrics.Subject{Target: w.target, Replicates: w.Target.Replicates(inLanes)})
	b.keepers, b.watchers = nil, nil
	if w.Budget {
		b.totals.stagger()
		b.meter = newMeter(b)
		b.watchers = append(b.watchers, b.meter)
	}
	if len(w.Recorded) > 0 {
		b.watchers = append(b.watchers, b.recorders)
	}
	if w.Fit != nil {
		b.diagnoser = newDiagnoser(b)
		b.watchers = append(b.watchers, b.diagnoser)
	}
	if kept := b.replicates.Below(w.Keep.Replicates); kept > 0 {
		if w.Keep.Draws {
			b.keepers = append(b.keepers, newDrawKeeper(b, kept))
		}
		if _, adaptive := b.Sampler.(samplers.Adaptive); adaptive && w.Keep.Adaptation {
			b.keepers = append(b.keepers, newHistoryKeeper(b, kept))
		}
	}
	b.keepers = append(b.keepers, b.predictionKeepers()...)
	for _, k := range b.keepers {
		b.watchers = append(b.watchers, k)
	}
	b.resumable = b.Resumable() && b.recorders.resumable()
	return nil
}

// checkInterval is the number of steps between looks at how a block is doing.
const checkInterval = 256

func (b *block) step(ctx context.Context) error {
	// The watchers set to work after the burn-in, and take their memory in the first step.
	if since := b.iteration - b.burnIn; since == 0 || since == 1 {
		b.stopwatch.read()
	}
	probing := b.stopwatch.probing()
	if probing {
		b.stopwatch.begin()
	}
	if err := b.Advance(); err != nil {
		return b.failed(err)
	}
	if probing {
		b.stopwatch.moved()
		defer b.stopwatch.watched()
	}
	if b.meter != nil && b.Calls() > b.meter.quiet {
		if err := b.passCheckpoints(ctx); err != nil || b.meter.running == 0 {
			return err
		}
	}
	if b.iteration >= b.burnIn {
		b.totals.record(b.Observe())
	}
	if b.Iteration%checkInterval == 0 {
		b.reportProgress()
		if err := b.CheckProper(false); err != nil {
			return b.failed(err)
		}
	}
	if b.Iteration&(b.Stride()-1) != 0 {
		return nil
	}
	b.iteration++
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

// summariseAll takes all the replicates through a checkpoint that counts iterations.
func (b *block) summariseAll(ctx context.Context) error {
	last := b.iteration == b.worker.Iterations()
	if last {
		if err := b.saveAtEnd(); err != nil {
			return err
		}
	}
	defer b.stopwatch.pause()()
	if err := b.CheckProper(last); err != nil {
		return b.failed(err)
	}
	for i := range b.outcomes {
		err := b.summarise(ctx, i, b.earlier.evaluations+b.Evaluations(i), b.Observe()[0].Variables)
		if err == nil && last {
			err = b.conclude(ctx, i)
		}
		if err != nil {
			return err
		}
	}
	if err := b.Err(); err != nil {
		return b.failed(err)
	}
	return nil
}

// summarise adds what the i-th replicate has kept so far to its outcome. Its first chain's last state is in last.
func (b *block) summarise(ctx context.Context, i, evaluations int, last *lanes.Mat) (err error) {
	s := Summary{Summary: b.totals.summary(i), Kept: b.kept(i)}
	s.Replicate, s.Evaluations, s.Last = b.replicates.First+i, float64(evaluations), last.Column(nil, i)
	// What a step took beyond a checkpoint of a budget does not count.
	beyond := b.earlier.evaluations + b.Evaluations(i) - evaluations
	s.Gradients = float64(max(b.earlier.gradients+b.Gradients(i)-beyond, 0))
	if s.Kept == 0 {
		lanes.Vec(s.Last).Fill(math.NaN())
	}
	if optimiser, ok := b.Sampler.(samplers.Optimiser); ok {
		s.Estimate = optimiser.Estimate(b.Block, i)
	}
	if regional, ok := b.Sampler.(samplers.Regional); ok {
		s.Partition = regional.Partition(i)
	}
	if b.recorders.measured = nil; b.diagnoser != nil && len(b.outcomes[i].Summaries) == len(b.worker.Checkpoints)-1 {
		b.recorders.measured = b.diagnoser.share(s.Kept)
	}
	s.Recorded, err = b.recorders.values(ctx, &s, i, b.skipped(i))
	b.outcomes[i].Summaries = append(b.outcomes[i].Summaries, s)
	return err
}

// conclude adds to the i-th outcome what is known only at the end.
func (b *block) conclude(ctx context.Context, i int) (err error) {
	o, parameters := &b.outcomes[i], len(b.Target.Space().Names())
	o.LowestAcceptance, o.Rhat, o.SpreadRatio = b.totals.lowestAcceptance(i), b.totals.splitRhat(i), b.totals.spreadRatio(i, parameters)
	o.Level, o.Steps = b.FlatNeck(i), b.iteration*b.Stride()
	o.Undefined, o.FirstUndefined = b.Undefined(i)
	if optimiser, ok := b.Sampler.(samplers.Optimiser); ok {
		o.Result = state.Append(nil, optimiser.Result(i))
	}
	if b.diagnoser != nil {
		if o.Posterior, err = b.diagnoser.posterior(ctx, b, i); err == nil {
			err = b.diagnoser.sketch(b, i, &o.Posterior)
		}
	}
	return err
}

// A cost is what a block has taken, with the attempts before it. Only a block of one replicate has such.
type cost struct {
	evaluations, gradients, steps int
	time                          time.Duration
}

func (b *block) cost() cost {
	steps := 0
	for _, o := range b.outcomes {
		steps += len(b.worker.Starts) * o.Steps
	}
	return cost{b.earlier.evaluations + b.Evaluations(0), b.earlier.gradients + b.Gradients(0), b.earlier.steps + steps, b.earlier.time + b.stopwatch.read()}
}

func (b *block) write() error {
	w, cost := b.worker, b.cost()
	w.job.AddTiming(pipeline.Timing{Own: cost.time, Wall: w.traits.Outside, Repeats: b.replicates.Count, Steps: int64(cost.steps)})
	for _, k := range b.keepers {
		if err := k.write(b); err != nil {
			return err
		}
	}
	return writeOutcomes(w.job.Output(Outcomes), b.outcomes)
}

// failed blames the block's replicates, unless the whole model is at fault or the run was stopped.
func (b *block) failed(cause error) error {
	if fault, broken := errors.AsType[*forward.Fault](cause); broken {
		return fault
	}
	if stop, stopped := errors.AsType[searchStopped](cause); stopped {
		return stop.error
	}
	if b.Run == nil {
		return &failure{0, cause}
	}
	return &failure{b.Iteration, cause}
}

// close frees the target's resources and the open files.
func (b *block) close() {
	if b.Run != nil {
		_ = b.Close()
	}
	b.closeSavepoint()
}
