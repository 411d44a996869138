package metrics

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// LOOName is the name of the metric whose details are a [LOO].
const LOOName = "loo"

func init() {
	Register(LOOName, Metric{
		Help:   "The expected log predictive density of each row, given the others, summed over the rows.",
		Better: Higher, DrawsSuffice: true,
		Check: func(target forward.Target) error { return forward.ExtentOf(target).NotLeftOut },
		FromStates: func(s Subject) Recorder {
			r := &looRecorder{}
			for lane := range s.Replicates.Count {
				r.samples = append(r.samples, NewSample(s.Target, s.Replicates.Lane(lane), mostLeftOutDraws))
			}
			return r
		},
	})
}

// mostLeftOutDraws bounds the draws that loo weighs.
const mostLeftOutDraws = 40_000

// A LOO is one replicate's leave-one-out cross-validation, row by row.
type LOO struct {
	// Data is the same for two models only if they are about the same values in the same rows.
	Data  string
	Draws int
	Rows  []LeftOutRow
}

// A LeftOutRow is one row of a [LOO]. Its line and its number count from 1.
type LeftOutRow struct {
	Line, Number int
	diagnostics.LeftOut
}

// Code implements [state.Value].
func (l *LOO) Code(c *state.Coder) {
	c.Text(&l.Data)
	c.Ints(&l.Draws)
	state.List(c, &l.Rows, func(r *LeftOutRow, c *state.Coder) {
		c.Ints(&r.Line, &r.Number)
		c.Floats(&r.LogDensity, &r.Fitted, &r.ParetoK)
	})
}

// Total is the metric.
func (l *LOO) Total() (sum float64) {
	for _, r := range l.Rows {
		sum += r.LogDensity
	}
	return sum
}

type looRecorder struct {
	samples   []*Sample
	workspace diagnostics.Workspace
	err       error
}

func (r *looRecorder) Record(chains []samplers.Observation) {
	for lane := 0; lane < len(r.samples) && r.err == nil; lane++ {
		r.err = r.samples[lane].Add(chains, lane)
	}
}

// Value is never called, since the recorder is [Detailed].
func (r *looRecorder) Value(int) float64 { return math.NaN() }

func (r *looRecorder) Measure(ctx context.Context, lane int) (value float64, details []byte, err error) {
	sample := r.samples[lane]
	defer func() { err = cmp.Or(err, sample.Close()) }()
	if r.err != nil {
		return 0, nil, r.err
	}
	draws, efficiency, data := sample.Draws(), r.efficiency(sample), xxh3.New()
	loo := LOO{Draws: len(draws)}
	err = sample.LogLikelihoods(ctx, draws, func(row forward.Row, logLikelihoods []float64) {
		loo.Rows = append(loo.Rows, LeftOutRow{row.Line, row.Number, r.workspace.LeaveOut(logLikelihoods, efficiency)})
		fmt.Fprintln(data, row.Number, row.Observed)
	})
	loo.Data = fmt.Sprintf("%016x", data.Sum64())
	return loo.Total(), state.Append(nil, &loo), err
}

// efficiency is the parameters' mean ESS over the number of draws, or 1 for a single chain, as in ArviZ.
func (r *looRecorder) efficiency(sample *Sample) float64 {
	total := 0.0
	for i := range sample.parameters {
		total += r.workspace.MeanESS(sample.Parameter(i))
	}
	if len(sample.chains) == 1 || math.IsNaN(total) {
		return 1
	}
	return total / float64(sample.parameters) / float64(len(sample.Draws()))
}

func (r *looRecorder) Code(c *state.Coder) {
	for _, sample := range r.samples {
		c.Values(sample)
	}
}
