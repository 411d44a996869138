package chains

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// MeasureStored takes measures from a table that holds every kept draw of the outcomes' replicates,
// and appends them to the values that each summary has recorded. They are those that the chains would
// have recorded as they ran. The subject spans the shard's replicates.
func MeasureStored(ctx context.Context, job *pipeline.Job, draws io.Reader, subject metrics.Subject, measures []Measure, outcomes []Outcome) error {
	m := storedMeasures{subject: subject, measures: measures, variables: spooledVariables(measures)}
	names := subject.Target.Variables()
	columns := stateColumns(names)
	m.column = func(i int) int { return 1 + m.variables[i] }
	if !slices.ContainsFunc(measures, Measure.isLive) {
		columns, m.column = nil, func(i int) int { return i }
		for _, v := range m.variables {
			columns = append(columns, table.Float(names[v]).Field())
		}
	}
	for t, err := range traces(job, draws, columns) {
		if err != nil {
			return err
		}
		for ; outcomes[0].Final().Replicate != t.replicate; outcomes = outcomes[1:] {
			m.skip(outcomes[0].Summaries)
		}
		if err := m.take(ctx, t, outcomes[0].Summaries); err != nil {
			return err
		}
		outcomes = outcomes[1:]
	}
	for _, o := range outcomes {
		m.skip(o.Summaries)
	}
	return nil
}

// storedMeasures takes measures of one trace after another.
type storedMeasures struct {
	subject  metrics.Subject
	measures []Measure
	// variables lists those whose draws are measured whole, and column finds the i-th of them in a trace.
	variables []int
	column    func(i int) int
	room      gaugeRoom
}

// skip gives nulls to a replicate that has no draws, as when its budget went on the warm-up.
func (m *storedMeasures) skip(summaries []Summary) {
	for c := range summaries {
		summaries[c].Recorded = append(summaries[c].Recorded, slices.Repeat([]float64{math.NaN()}, len(m.measures))...)
	}
}

func (m *storedMeasures) take(ctx context.Context, t *trace, summaries []Summary) error {
	subject := m.subject
	subject.Replicates.First, subject.Replicates.Count = t.replicate, 1
	g := newGauges(m.measures, subject, &m.room)
	chains, played := newObservations(t.chains, len(subject.Target.Variables())), 0
	for c := range summaries {
		s := &summaries[c]
		if slices.ContainsFunc(m.measures, Measure.isLive) {
			if err := t.play(chains, 0, Range{played, s.Kept - played}, func() { g.record(chains) }); err != nil {
				return err
			}
		}
		values, err := g.values(ctx, s, 0, t.chains, s.Kept, func(dst []float64, i, chain int) error { return t.read(dst, m.column(i), chain, 0) })
		if err != nil {
			return err
		}
		s.Recorded, played = append(s.Recorded, values...), s.Kept
	}
	return nil
}
