package stages

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

func init() {
	register(results.Metrics, "Numbers measured on each replicate.", func() kind { return &metricsSettings{} })
}

type metricsSettings struct {
	From      []string `json:"from" help:"The stages whose replicates to measure."`
	Measure   []string `json:"measure" required:"true" min:"1" help:"The names of the metrics."`
	Variables []string `json:"variables,omitempty" min:"1" help:"The variables that get the metrics per variable; the default is all. The name of a vector stands for its entries."`
}

// maxDiagnosed is how many draws of one variable in one replicate may be
// ranked in memory, which takes about 80 bytes each.
const maxDiagnosed = 10_000_000

// A measurement is the metrics of an ensemble.
type measurement struct {
	key
	layout
	// work has a task for each shard, with the rows in the order of layout.
	work *work
}

func (settings *metricsSettings) plan(s *stage) error {
	ensembles, err := gather[*ensemble](s, "a stage that runs chains, such as sample")
	if err != nil {
		return err
	}
	if err := s.decode(); err != nil {
		return err
	}
	if err := checkNames(s.node.Get("measure"), "metric", metrics.Names()); err != nil {
		return err
	}
	if err := checkNames(s.node.Get("variables"), "variable", variableNames(ensembles)); err != nil {
		return err
	}
	for _, e := range ensembles {
		measures, err := settings.measures(e)
		if err != nil {
			return config.InCase(s.node.Locate(err), e.target.values)
		}
		s.measure(e, measures)
	}
	return nil
}

// checkNames wants each name in a list to be valid, and to come once.
func checkNames(list config.Node, what string, valid []string) error {
	items, err := list.Items()
	seen := map[string]bool{}
	for _, item := range items {
		switch name := item.Text(); {
		case !slices.Contains(valid, name):
			return item.Errorf("unknown %s %q; %s", what, name, spelling.Hint(name, valid))
		case seen[name]:
			return item.Errorf("the %s %q comes twice; remove one", what, name)
		default:
			seen[name] = true
		}
	}
	return err
}

// variableNames lists the variables and vectors that any of the targets has.
func variableNames(ensembles []*ensemble) (names []string) {
	seen := map[string]bool{}
	for _, e := range ensembles {
		for _, variable := range e.target.Variables() {
			for _, name := range []string{parameterOf(variable), variable} {
				if !seen[name] {
					names, seen[name] = append(names, name), true
				}
			}
		}
	}
	return names
}

// measures lists what to take of an ensemble, or says why it cannot give that.
func (settings *metricsSettings) measures(e *ensemble) (measures []chains.Measure, err error) {
	var variables []int
	for v, name := range e.target.Variables() {
		if settings.Variables == nil || slices.Contains(settings.Variables, name) || slices.Contains(settings.Variables, parameterOf(name)) {
			variables = append(variables, v)
		}
	}
	for i, name := range settings.Measure {
		metric, _ := metrics.Lookup(name)
		if err := e.canGive(metric); err != nil {
			return nil, setting.AtItem("measure", i, fmt.Errorf("%s cannot be measured on the target %q: %w", name, e.target.stage, err))
		}
		if !metric.PerVariable {
			measures = append(measures, chains.Measure{Metric: name})
			continue
		}
		if len(variables) == 0 {
			return nil, setting.Errorf("variables", "the target %q has none of these; list one of its variables too", e.target.stage)
		}
		for _, v := range variables {
			measures = append(measures, chains.Measure{Metric: name, Variable: v})
		}
	}
	return measures, nil
}

func (e *ensemble) canGive(metric metrics.Metric) error {
	if draws := len(e.Starts) * e.Kept(); metric.FromDraws != nil && draws > maxDiagnosed {
		return fmt.Errorf("a replicate keeps %d draws, and the limit for this metric is %d; run fewer iterations or chains", draws, maxDiagnosed)
	}
	if metric.Check == nil {
		return nil
	}
	if err := metric.Check(e.target.Target); err != nil {
		return fmt.Errorf("%w; remove the metric, or measure this target in another stage", err)
	}
	return nil
}

// valueSeconds is about what it costs to measure and store one value.
const valueSeconds = 1e-6

// measure schedules the measures of an ensemble, and hands the measurement on.
func (s *stage) measure(e *ensemble, measures []chains.Measure) {
	m := &measurement{key: e.key, layout: layout{Replicates: e.Count, Iterations: e.Checkpoints, Quantities: quantitiesOf(measures, e.target.Target)}}
	for _, measure := range measures {
		metric, _ := metrics.Lookup(measure.Metric)
		if metric.FromSummaries == nil {
			e.record(measure)
		}
	}
	values := m.Replicates * m.size()
	m.work = s.schedule(&work{
		key: e.key, writes: []results.Rows{{Output: results.Main, Columns: metricColumns, Count: values}},
		seconds: func() float64 { return float64(values) * valueSeconds },
		makeTasks: func() (tasks []*pipeline.Task) {
			outcomes := e.work.outputs(chains.Outcomes)
			for i, replicates := range e.shards() {
				spec := measureSpec{e.Target, replicates, e.Checkpoints, measures, e.Recorded}
				tasks = append(tasks, e.Target.BuiltBy(measureKind.Task(spec, outcomes[i])))
			}
			return tasks
		},
	})
	s.give(m)
}
