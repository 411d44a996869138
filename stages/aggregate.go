package stages

import (
	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Aggregate, "Each metric's mean over the replicates, with its Monte Carlo error and quantiles.", func() plan.Kind { return &aggregateSettings{} })
}

type aggregateSettings results.Aggregation

// maxAggregated is how many values of one cell may be held for their quantiles: 400 MB.
const maxAggregated = 50_000_000

// An average is the aggregate of a measurement.
type average struct {
	plan.Key
	layout
	// work has one task, with a row for each series of layout.
	work *plan.Work
}

func (settings *aggregateSettings) Plan(s *plan.Stage) error {
	measurements, err := plan.Gather[*measurement](s, "a metrics stage")
	if err != nil {
		return err
	}
	if err := s.Decode(); err != nil {
		return err
	}
	baselines, err := settings.baselines(measurements)
	if err != nil {
		return err
	}
	for _, m := range measurements {
		if values := m.Replicates * m.size(); values > maxAggregated {
			return s.Errorf("the cell (%v) has %d values, and the limit is %d; give fewer replicates, checkpoints or variables", m.Key, values, maxAggregated)
		}
		aggregate(s, m, baselines[m.Case], settings.Baseline != "")
		calibrate(s, m)
	}
	return nil
}

// baselines finds the baseline's measurement of each target that it ran on.
func (settings *aggregateSettings) baselines(measurements []*measurement) (map[*plan.Case]*measurement, error) {
	baselines := map[*plan.Case]*measurement{}
	for _, m := range measurements {
		if m.SamplerName == settings.Baseline {
			baselines[m.Case] = m
		}
	}
	if settings.Baseline != "" && len(baselines) == 0 {
		names := grouping.Distinct(measurements, func(m *measurement) string { return m.SamplerName })
		return nil, setting.Errorf("baseline", "no input has the sampler %q; %s", settings.Baseline, spelling.Hint(settings.Baseline, names))
	}
	return baselines, nil
}

// outputs returns the rows of all the shards, and then the void series of all.
func (m *measurement) outputs() []pipeline.Output {
	return append(m.work.Outputs(results.Main), m.work.Outputs(voidOutput)...)
}

// aggregate schedules the average of a measurement, and hands it on. Where the
// stage is paired but this target has no baseline, the differences are null.
func aggregate(s *plan.Stage, m, baseline *measurement, paired bool) {
	w := s.ScheduleLocal(m.Key, func() *pipeline.Task {
		inputs := m.outputs()
		spec := aggregateSpec{Layout: m.layout, Inputs: len(inputs)}
		if baseline != nil {
			spec.Baseline, inputs = &baseline.layout, append(inputs, baseline.outputs()...)
		}
		return aggregateKind.Task(spec, inputs...)
	}, results.Rows{Output: results.Main, Columns: aggregateColumns(paired), Count: m.size()})
	w.Seconds = func() float64 { return float64(m.Replicates*m.size()) * valueSeconds / 4 }
	s.Give(&average{m.Key, m.layout, w})
}
