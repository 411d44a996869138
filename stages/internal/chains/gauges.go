package chains

import (
	"context"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// gauges takes the measures that need every kept state, be it from running chains or from stored draws.
type gauges struct {
	subject  metrics.Subject
	measures []Measure
	// live holds the recorder of each measure that has one.
	live []metrics.Recorder
	// The other measures read all the draws of these variables.
	variables []int
	// ofVariable lists the indices of those measures for each of them.
	ofVariable map[int][]int
	// measured, if set, sees each variable's draws after the measures, and so can share their work.
	measured func(*metrics.Draws)
	*gaugeRoom
}

// A gaugeRoom holds what the gauges of one task take in turn.
type gaugeRoom struct {
	draws      metrics.Draws
	references map[referenceKey]*metrics.Distribution
}

// reference returns what a measure compares draws with.
func (r *gaugeRoom) reference(m Measure, target forward.Target) (_ *metrics.Distribution, err error) {
	key := m.referenceKey()
	if r.references == nil {
		r.references = map[referenceKey]*metrics.Distribution{}
	}
	if r.references[key] == nil {
		r.references[key], err = m.distribution(target)
	}
	return r.references[key], err
}

// spooledVariables lists the variables whose draws some measure needs.
func spooledVariables(measures []Measure) []int {
	var variables []int
	for _, m := range measures {
		if !m.isLive() {
			variables = append(variables, m.Variable)
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

func newGauges(measures []Measure, subject metrics.Subject, room *gaugeRoom) gauges {
	g := gauges{subject, measures, make([]metrics.Recorder, len(measures)), spooledVariables(measures), map[int][]int{}, nil, room}
	for i, m := range measures {
		if metric, _ := metrics.Lookup(m.Metric); metric.FromStates != nil {
			subject.Variable = m.Variable
			g.live[i] = metric.FromStates(subject)
		} else {
			g.ofVariable[m.Variable] = append(g.ofVariable[m.Variable], i)
		}
	}
	return g
}

// record shows the recorders a kept step.
func (g *gauges) record(chains []samplers.Observation) {
	for _, recorder := range g.live {
		if recorder != nil {
			recorder.Record(chains)
		}
	}
}

// values returns every measure of one lane, whose chains have so far kept length states each, and adds any details to into.
// The function read fills dst with one chain's states of the i-th of the variables.
func (g *gauges) values(ctx context.Context, into *Summary, lane, chains, length int, read func(dst []float64, i, chain int) error) (values []float64, err error) {
	values = slices.Repeat([]float64{math.NaN()}, len(g.measures))
	if length == 0 {
		return values, nil
	}
	for i, recorder := range g.live {
		if detailed, ok := recorder.(metrics.Detailed); ok {
			details := setting.NamedValue[[]byte]{Name: g.measures[i].Metric}
			if values[i], details.Value, err = detailed.Measure(ctx, lane); err != nil {
				return nil, err
			}
			into.Details = append(into.Details, details)
		} else if recorder != nil {
			values[i] = recorder.Value(lane)
		}
	}
	for i, v := range g.variables {
		g.draws.Reset(chains, length)
		g.draws.Target, g.draws.Variable, g.draws.Replicate = g.subject.Target, v, g.subject.Replicates.Lane(lane)
		for chain, states := range g.draws.Chains {
			if err := read(states, i, chain); err != nil {
				return nil, err
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// The draws in which a variable is defined are no sample of it.
		if slices.ContainsFunc(g.draws.Chains, func(states []float64) bool { return slices.ContainsFunc(states, math.IsNaN) }) {
			continue
		}
		for _, j := range g.ofVariable[v] {
			m := g.measures[j]
			metric, _ := metrics.Lookup(m.Metric)
			if g.draws.Reference = nil; metric.Compares {
				if g.draws.Reference, err = g.reference(m, g.subject.Target); err != nil {
					return nil, err
				}
			}
			values[j] = metric.FromDraws(&g.draws)
		}
		if g.measured != nil {
			g.measured(&g.draws)
		}
	}
	return values, nil
}
