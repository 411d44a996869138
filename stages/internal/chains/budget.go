package chains

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// Under a budget, the lanes of a block still step together, but each replicate begins to keep,
// passes its checkpoints and ends by its own count of evaluations. A step is kept if it begins after
// the burn-in, and counts towards a checkpoint if it ends within it. So the last step, which the budget
// cuts short, is paid for and dropped.

// SearchShare is the part of a budget's burn-in that the search for modes may take by default.
const SearchShare = 0.5

// budget returns that of each replicate, for settings that have one.
func (s Settings) budget() samplers.Budget {
	_, erratic := s.Algorithm().(samplers.Erratic)
	search := max(s.Search*len(s.Starts), int(SearchShare*float64(s.BurnIn)))
	return samplers.Budget{Evaluations: s.Length(), BurnIn: s.BurnIn, Search: search, Paced: erratic || s.Fit != nil}
}

// Allowance is the evaluations that each replicate may take, or 0 without a budget.
func (s Settings) Allowance() int {
	if s.Budget {
		return s.Length()
	}
	return 0
}

// A span is the iterations that a replicate keeps: those after burnIn, up to last. Either is [unknown] until its budget tells.
type span struct{ burnIn, last int }

const unknown = math.MaxInt

// kept counts the iterations that the block's i-th replicate has kept so far.
func (b *block) kept(i int) int { return max(min(b.iteration, b.spans[i].last)-b.spans[i].burnIn, 0) }

// skipped counts those that other replicates had kept when the i-th began to.
func (b *block) skipped(i int) int { return b.spans[i].burnIn - b.burnIn }

// A meter follows the evaluations of a block's replicates.
type meter struct {
	// quiet is the number of calls up to which no replicate can reach its next mark.
	quiet int
	// running counts the replicates that have not ended.
	running int
	// last is the first chain as it stood before the step in progress.
	last *lanes.Mat
}

func newMeter(b *block) *meter {
	return &meter{quiet: -1, running: b.replicates.Count, last: b.Observe()[0].Variables.Clone()}
}

func (m *meter) watch(b *block) error {
	if b.iteration > b.burnIn {
		copy(m.last.Flat(), b.Observe()[0].Variables.Flat())
	}
	return nil
}

func (m *meter) Code(c *state.Coder) {
	c.Ints(&m.running)
	c.Values(m.last)
}

// idleSteps is how many iterations a replicate may make for each evaluation of its budget.
const idleSteps = 10

// spend runs the block until each replicate has used up its budget.
func (b *block) spend(ctx context.Context) error {
	for most := idleSteps * b.worker.Length(); b.meter.running > 0; {
		if b.Calls() > b.meter.quiet {
			b.passMarks()
		}
		if b.iteration > most {
			return b.failed(fmt.Errorf("the sampler hardly ever evaluates the target, so it cannot use up %d evaluations; give it iterations", b.worker.Length()))
		}
		if err := b.step(ctx); err != nil {
			return err
		}
		if err := b.saveIfDue(ctx); err != nil {
			return err
		}
	}
	if err := b.saveAtEnd(); err != nil {
		return err
	}
	defer b.stopwatch.pause()()
	b.Recall(b.replicates.Count)
	if err := b.CheckProper(true); err != nil {
		return b.failed(err)
	}
	return nil
}

// passMarks, between steps, has the replicates that are due begin to keep, or begin the second halves of their chains.
func (b *block) passMarks() {
	w := b.worker
	b.meter.quiet = math.MaxInt
	for i := range b.spans {
		if b.spans[i].last != unknown {
			continue
		}
		spent, halfway := b.Evaluations(i), (w.BurnIn+w.Length())/2
		if b.spans[i].burnIn == unknown && spent >= w.BurnIn {
			b.spans[i].burnIn, b.burnIn = b.iteration, min(b.burnIn, b.iteration)
			b.totals.restart(i, b.Observe())
			b.recorders.restart(i)
		}
		if b.spans[i].burnIn != unknown && !b.totals.isSplit(i) && spent >= halfway {
			b.totals.split(i)
		}
		within := w.Checkpoints[len(b.outcomes[i].Summaries)]
		if b.spans[i].burnIn == unknown {
			within = w.BurnIn - 1
		} else if !b.totals.isSplit(i) {
			within = min(within, halfway-1)
		}
		b.meter.quiet = min(b.meter.quiet, b.CallsWithin(i, within))
	}
}

// passCheckpoints summarises the replicates that the step in progress has taken beyond a checkpoint, without that step.
func (b *block) passCheckpoints(ctx context.Context) error {
	for i := range b.outcomes {
		o := &b.outcomes[i]
		for _, checkpoint := range b.worker.Checkpoints[len(o.Summaries):] {
			if b.Evaluations(i) <= checkpoint {
				break
			}
			if err := b.passCheckpoint(ctx, i, checkpoint); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *block) passCheckpoint(ctx context.Context, i, checkpoint int) error {
	defer b.stopwatch.pause()()
	if err := b.summarise(ctx, i, checkpoint, b.meter.last); err != nil || checkpoint < b.worker.Length() {
		return err
	}
	if b.kept(i) == 0 {
		return b.failed(fmt.Errorf("its %d evaluations ran out before a step was kept; give more, or a smaller burn_in", checkpoint))
	}
	b.spans[i].last = b.iteration
	b.meter.running--
	b.Retire(i)
	for _, k := range b.keepers {
		if history, ok := k.(*historyKeeper); ok {
			history.retire(b, i)
		}
	}
	return b.conclude(ctx, i)
}

// newSpans returns those of so many replicates at their start.
func (s Settings) newSpans(replicates int) []span {
	if s.Budget {
		return slices.Repeat([]span{{unknown, unknown}}, replicates)
	}
	return slices.Repeat([]span{{s.BurnIn, s.Iterations()}}, replicates)
}
