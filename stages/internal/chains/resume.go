package chains

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/state"
)

// saving is how a block saves its state.
type saving struct {
	savepoint *pipeline.Savepoint
	resumable bool
	// saved is set once the savepoint holds a state, which must then outlast the block.
	saved   bool
	started time.Time
}

// A savedHeader comes before a block's state, and tells how to build the block that takes it.
type savedHeader struct {
	// Any width gives the same bits, so a block goes on at the one that it began with.
	width int
	// iterations is the length that the run was meant to have.
	iterations int
}

func (h *savedHeader) Code(c *state.Coder) { c.Ints(&h.width, &h.iterations) }

// resume starts the block from its saved state if it has one that fits, and else from the beginning.
func (b *block) resume(ctx context.Context) error {
	w := b.worker
	name := fmt.Sprintf("%d-%d-%d", b.replicates.First, b.replicates.Count, b.Effort)
	b.savepoint, b.started = w.job.Savepoint(name), time.Now()
	if restored, err := b.restore(b.savepoint.Load()); restored || err != nil {
		return err
	}
	b.savepoint.Reset()
	b.width = w.padded(w.target, b.replicates.Count)
	search := newJournal(ctx, w.job, fmt.Sprintf("%s-search%d", name, b.width), !w.traits.Noisy)
	defer search.Close()
	evaluations := w.SearchLength() * b.SearchFactor()
	if w.Fit == nil {
		// The chains share a lane, and its search.
		evaluations *= len(w.Starts)
	}
	if err := b.start(evaluations, search.answer); err != nil {
		return err
	}
	if err := b.show(); err != nil {
		return err
	}
	// A search that was long enough to be saved gives way to the state that it led to.
	if !search.saved || !b.resumable {
		return nil
	}
	defer search.Remove()
	return b.save()
}

// restore reports whether the block could take the saved state.
func (b *block) restore(saved []byte) (bool, error) {
	if saved == nil {
		return false, nil
	}
	var header savedHeader
	// A shorter run needs sums that a longer one has not kept.
	if saved = state.Restore(saved, &header); header.iterations > b.worker.Iterations() {
		return false, nil
	}
	b.width = header.width
	if err := b.start(0, nil); err != nil {
		return false, err
	}
	defer b.stopwatch.pause()()
	stride := b.historyStride()
	state.Restore(saved, b)
	if b.saved = b.historyStride() == stride; !b.saved {
		b.iteration = 0
		return false, b.Close()
	}
	return true, nil
}

// historyStride is the one thing that a watcher takes from the length of the run. It is 0 without a history.
func (b *block) historyStride() int {
	for _, k := range b.keepers {
		if history, ok := k.(*historyKeeper); ok {
			return history.stride
		}
	}
	return 0
}

// Code implements [state.Value]. Call it between steps.
func (b *block) Code(c *state.Coder) {
	c.Ints(&b.iteration)
	for i := 0; b.meter != nil && i < len(b.spans); i++ {
		c.Ints(&b.spans[i].burnIn, &b.spans[i].last)
		b.burnIn = min(b.burnIn, b.spans[i].burnIn)
	}
	c.Values(b.Run, b.stopwatch, b.totals)
	for _, w := range b.watchers {
		c.Values(w)
	}
	for i := range b.outcomes {
		c.Values(&b.outcomes[i])
	}
}

// saveIfDue also returns the error of a run that has been told to stop.
func (b *block) saveIfDue(ctx context.Context) error {
	if !b.worker.job.SaveDue() {
		return nil
	}
	return cmp.Or(b.save(), ctx.Err())
}

// worthSaving is the least time that a finished block must have taken to be saved for its shard's sake.
const worthSaving = 100 * time.Millisecond

// saveAtEnd keeps the last state for a longer run, or so that a kill during a later block does not lose it.
func (b *block) saveAtEnd() error {
	w := b.worker
	moreMayFollow := b.replicates.First+b.replicates.Count < w.First+w.Count || w.Fit != nil && w.Fit.Automatic
	if w.job.Extendable() || moreMayFollow && time.Since(b.started) > worthSaving {
		return b.save()
	}
	return nil
}

func (b *block) save() error {
	if !b.resumable {
		return nil
	}
	b.stopwatch.read()
	defer b.stopwatch.pause()()
	b.saved = true
	return b.savepoint.Save(func() []byte {
		return state.Append(state.Append(nil, &savedHeader{b.width, b.worker.Iterations()}), b)
	})
}

// closeSavepoint also removes the logs, unless a saved state needs them.
func (b *block) closeSavepoint() {
	_ = b.savepoint.Close()
	if !b.saved {
		b.savepoint.Remove()
	}
}
