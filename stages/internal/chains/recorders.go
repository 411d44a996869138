package chains

import (
	"context"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/spool"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

// recorders shows a block's kept states to the gauges.
type recorders struct {
	gauges
	// The spool has a series for each chain, each of the gauges' variables and each lane.
	spool         *spool.Spool
	chains, width int
}

func newRecorders(b *block, subject metrics.Subject) *recorders {
	w := b.worker
	r := &recorders{gauges: newGauges(w.Recorded, subject, &w.room), chains: len(w.Starts), width: subject.Replicates.Count}
	if len(r.variables) > 0 {
		r.spool = spool.New(r.chains*len(r.variables)*r.width, w.Kept(), b.savepoint.Log("measured"))
	}
	return r
}

func (r *recorders) watch(b *block) error {
	if b.iteration <= b.burnIn {
		return nil
	}
	if r.spool != nil && r.spool.Full() {
		defer b.stopwatch.pause()()
	}
	chains := b.Observe()
	r.record(chains)
	for _, chain := range chains {
		for _, v := range r.variables {
			if err := r.spool.Write(chain.Variables.Row(v)); err != nil {
				return err
			}
		}
	}
	return nil
}

// values returns every measure of one lane for its summary. It began to keep after the block had kept skipped states.
func (r *recorders) values(ctx context.Context, into *Summary, lane, skipped int) ([]float64, error) {
	return r.gauges.values(ctx, into, lane, r.chains, into.Kept, func(dst []float64, i, chain int) error {
		return r.spool.Read(dst, (chain*len(r.variables)+i)*r.width+lane, skipped)
	})
}

// restart has the live recorders forget one lane's states. Any that cannot has a block of one replicate.
func (r *recorders) restart(lane int) {
	for _, recorder := range r.live {
		if restarter, ok := recorder.(metrics.Restarter); ok {
			restarter.Restart(lane)
		}
	}
}

// canRestart reports whether all the shard's live recorders let lanes begin at different steps.
func (s Shard) canRestart(target forward.Target) bool {
	g := newGauges(s.Recorded, metrics.Subject{Target: target, Replicates: s.Target.Replicates(Range{s.First, 1})}, nil)
	return !slices.ContainsFunc(g.live, func(recorder metrics.Recorder) bool {
		_, restarts := recorder.(metrics.Restarter)
		return recorder != nil && !restarts
	})
}

// resumable reports whether all the live recorders can save their state.
func (r *recorders) resumable() bool {
	return !slices.ContainsFunc(r.live, func(recorder metrics.Recorder) bool {
		_, saves := recorder.(state.Value)
		return recorder != nil && !saves
	})
}

func (r *recorders) Code(c *state.Coder) {
	for _, recorder := range r.live {
		if recorder != nil {
			c.Values(recorder.(state.Value))
		}
	}
	if r.spool != nil {
		c.Values(r.spool)
	}
}
