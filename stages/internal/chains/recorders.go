package chains

import (
	"context"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/spool"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

// recorders takes the measures that need every kept state of a block.
type recorders struct {
	measures []Measure
	// live holds the recorder of each measure that has one.
	live []metrics.Recorder

	// The other measures read these variables back from the spool, which has a
	// series for each chain, variable and lane.
	variables     []int
	spool         *spool.Spool
	chains, width int
	draws         *metrics.Draws
	target        forward.Target
}

// spooledVariables lists the variables whose draws some measure needs.
func spooledVariables(measures []Measure) []int {
	var variables []int
	for _, m := range measures {
		if metric, _ := metrics.Lookup(m.Metric); metric.FromDraws != nil {
			variables = append(variables, m.Variable)
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

func newRecorders(b *block, subject metrics.Subject) *recorders {
	w := b.worker
	r := &recorders{
		measures: w.Recorded, live: make([]metrics.Recorder, len(w.Recorded)),
		variables: spooledVariables(w.Recorded), chains: len(w.Starts), width: subject.Replicates.Count, draws: &w.draws,
		target: subject.Target,
	}
	for i, m := range r.measures {
		if metric, _ := metrics.Lookup(m.Metric); metric.FromStates != nil {
			subject.Variable = m.Variable
			r.live[i] = metric.FromStates(subject)
		}
	}
	if len(r.variables) > 0 {
		r.spool = spool.New(r.chains*len(r.variables)*r.width, w.Kept(), b.savepoint.Log("measured"))
	}
	return r
}

func (r *recorders) watch(b *block) error {
	if b.iteration <= b.worker.BurnIn {
		return nil
	}
	if r.spool != nil && r.spool.Full() {
		defer b.stopwatch.pause()()
	}
	chains := b.Observe()
	for _, recorder := range r.live {
		if recorder != nil {
			recorder.Record(chains)
		}
	}
	for _, chain := range chains {
		for _, v := range r.variables {
			if err := r.spool.Write(chain.Variables.Row(v)); err != nil {
				return err
			}
		}
	}
	return nil
}

// values returns every measure of one lane's states so far.
func (r *recorders) values(ctx context.Context, lane int) ([]float64, error) {
	values := make([]float64, len(r.measures))
	for i, recorder := range r.live {
		if recorder != nil {
			values[i] = recorder.Value(lane)
		}
	}
	for row, v := range r.variables {
		if err := r.load(ctx, row, lane); err != nil {
			return nil, err
		}
		// The draws in which a variable is defined are no sample of it.
		undefined := slices.ContainsFunc(r.draws.Chains, func(states []float64) bool { return slices.ContainsFunc(states, math.IsNaN) })
		for i, m := range r.measures {
			switch {
			case m.Variable != v || r.live[i] != nil:
			case undefined:
				values[i] = math.NaN()
			default:
				metric, _ := metrics.Lookup(m.Metric)
				values[i] = metric.FromDraws(r.draws)
			}
		}
	}
	return values, nil
}

// load reads one variable of one lane into r.draws.
func (r *recorders) load(ctx context.Context, row, lane int) error {
	r.draws.Reset(r.chains, r.spool.Steps())
	r.draws.Target, r.draws.Variable = r.target, r.variables[row]
	for c, states := range r.draws.Chains {
		if err := r.spool.Read(states, (c*len(r.variables)+row)*r.width+lane, 0); err != nil {
			return err
		}
	}
	return ctx.Err()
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
