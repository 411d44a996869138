package stages

import (
	"errors"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/drawsfile"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

func init() {
	plan.Register(results.Metrics, "Numbers measured on each replicate.", func() plan.Kind { return &metricsSettings{} })
}

type metricsSettings struct {
	From      []string              `json:"from" help:"The stages whose replicates to measure."`
	Measure   []string              `json:"measure" required:"true" min:"1" help:"The names of the metrics."`
	Variables []string              `json:"variables,omitempty" min:"1" help:"The variables that get the metrics per variable; the default is all. The name of a vector stands for its entries."`
	Derive    setting.Named[string] `json:"derive,omitempty" help:"Names for expressions in the measured metrics, which become metrics too."`
	Reference setting.File          `json:"reference,omitempty" help:"A CSV or Parquet file of draws, for ks and wasserstein to compare with in place of the true marginals."`
	Read      datafile.Options      `json:"read,omitzero" help:"How to read that file, where it can be read in two ways."`

	// references holds each target's rows of that file, which also keeps it from being read again.
	references map[*cells.Target]*drawsfile.Draws
	measured   []*measurement
}

// maxDiagnosed is how many draws of one variable in one replicate may be
// ranked in memory, which takes about 80 bytes each.
const maxDiagnosed = 10_000_000

// A measurement is the metrics of an ensemble.
type measurement struct {
	plan.Key
	layout
	// work has a task for each shard, with the rows in the order of layout.
	work *plan.Work
	// drawnTruth is set if each replicate draws its truth from the prior.
	drawnTruth bool
}

func (settings *metricsSettings) Plan(s *plan.Stage) error {
	ensembles, err := plan.Gather[*cells.Ensemble](s, "a stage that runs chains, such as sample")
	if err != nil {
		return err
	}
	if err := s.Decode(); err != nil {
		return err
	}
	if err := checkNames(s.Node.Get("measure"), "metric", metrics.Names()); err != nil {
		return err
	}
	if err := checkNames(s.Node.Get("variables"), "variable", variableNames(ensembles)); err != nil {
		return err
	}
	if settings.Reference != "" && !slices.ContainsFunc(settings.Measure, compares) {
		return setting.Errorf("reference", "none of the metrics compares draws with it; add ks or wasserstein to measure")
	}
	for _, e := range ensembles {
		if err := settings.measure(s, e); err != nil {
			return s.InCase(e.Case, err)
		}
	}
	if slices.Contains(settings.Measure, metrics.LOOName) {
		compareByLOO(s, settings.measured)
	}
	return nil
}

func (settings *metricsSettings) Restore(s *plan.Stage, stored results.Stage, r plan.Replicate) error {
	if err := stored.Decode(settings); err != nil {
		return err
	}
	setting.MoveFiles(settings, r.Follow)
	s.Resolved = settings
	return settings.measure(s, plan.Restored[*cells.Ensemble](s))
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
func variableNames(ensembles []*cells.Ensemble) (names []string) {
	seen := map[string]bool{}
	for _, e := range ensembles {
		for _, variable := range e.Target.Variables() {
			for _, name := range []string{cells.ParameterOf(variable), variable} {
				if !seen[name] {
					names, seen[name] = append(names, name), true
				}
			}
		}
	}
	return names
}

// measures lists what to take of an ensemble, or says why it cannot give that.
func (settings *metricsSettings) measures(e *cells.Ensemble) (measures []chains.Measure, err error) {
	var variables []int
	for v, name := range e.Target.Variables() {
		if settings.Variables == nil || slices.Contains(settings.Variables, name) || slices.Contains(settings.Variables, cells.ParameterOf(name)) {
			variables = append(variables, v)
		}
	}
	for i, name := range settings.Measure {
		metric, _ := metrics.Lookup(name)
		if err := canGive(e, metric); err != nil {
			return nil, setting.AtItem("measure", i, fmt.Errorf("%s cannot be measured on the target %q: %w", name, e.Target.Stage, err))
		}
		if !metric.PerVariable {
			measures = append(measures, chains.Measure{Metric: name})
			continue
		}
		if len(variables) == 0 {
			return nil, setting.Errorf("variables", "the target %q has none of these; list one of its variables too", e.Target.Stage)
		}
		for _, v := range variables {
			m := chains.Measure{Metric: name, Variable: v}
			if metric.Compares {
				if m.Reference, err = settings.reference(e.Target, v); err != nil {
					return nil, err
				}
			}
			measures = append(measures, m)
		}
	}
	return measures, nil
}

func compares(name string) bool {
	metric, _ := metrics.Lookup(name)
	return metric.Compares
}

// reference checks what the draws of a target's variable are compared with. It returns nil for the true marginal.
func (settings *metricsSettings) reference(t *cells.Target, variable int) (_ *drawsfile.Source, err error) {
	if settings.Reference == "" {
		if _, known := t.Target.(forward.Cumulative); !known {
			i := slices.IndexFunc(settings.Measure, compares)
			return nil, setting.AtItem("measure", i, fmt.Errorf("%s needs the true marginals, which the target %q does not know; give a file of draws from it as `reference`", settings.Measure[i], t.Stage))
		}
		return nil, nil
	}
	if t.Traits().Varying {
		return nil, setting.Errorf("reference", "each replicate of %q has a target of its own, so no file holds draws from all; give the model fixed data", t.Stage)
	}
	if settings.references == nil {
		settings.references = map[*cells.Target]*drawsfile.Draws{}
	}
	if settings.references[t] == nil {
		if settings.references[t], err = t.SelectDraws(settings.Reference, settings.Read); err != nil {
			return nil, setting.At("reference", err)
		}
	}
	if _, _, err = settings.references[t].Numbers(t.Variables()[variable]); errors.Is(err, datafile.ErrNoColumn) {
		err = fmt.Errorf("%w; add the column, or list the variables to compare in `variables`", err)
	}
	return &settings.references[t].Source, setting.At("reference", err)
}

// needsSteps reports whether a metric reads more of a step than a table of draws holds.
func needsSteps(metric metrics.Metric) bool { return metric.FromStates != nil && !metric.DrawsSuffice }

func canGive(e *cells.Ensemble, metric metrics.Metric) error {
	if e.GivesDraws && needsSteps(metric) {
		return fmt.Errorf("it watches a sampler's steps, and %s gives only draws; measure that in another stage", e.SamplerName)
	}
	if draws := len(e.Starts) * e.Kept(); metric.FromDraws != nil && draws > maxDiagnosed {
		return fmt.Errorf("a replicate keeps %d draws, and the limit for this metric is %d; run fewer iterations or chains", draws, maxDiagnosed)
	}
	if metric.Check == nil {
		return nil
	}
	if err := metric.Check(e.Target.Target); err != nil {
		return fmt.Errorf("%w; remove the metric, or measure this target in another stage", err)
	}
	return nil
}

// valueSeconds is about what it costs to measure and store one value.
const valueSeconds = 1e-6

// measure schedules the measures of an ensemble, and hands the measurement on.
func (settings *metricsSettings) measure(s *plan.Stage, e *cells.Ensemble) error {
	measures, err := settings.measures(e)
	if err != nil {
		return err
	}
	derivations, err := settings.derivations(e.Case.Values)
	if err != nil {
		return err
	}
	m := &measurement{Key: e.Key, layout: layout{Replicates: e.Count, Iterations: e.Checkpoints}}
	_, m.drawnTruth = e.Target.Target.(forward.DrawnTruth)
	m.Quantities, _ = derive(quantitiesOf(measures, e.Target.Target), derivations)
	var stored []chains.Measure
	for _, measure := range measures {
		switch metric, _ := metrics.Lookup(measure.Metric); {
		case metric.FromSummaries != nil:
		// From stored draws, loo would have to ask an outside model again.
		case e.StoresDraws() && !needsSteps(metric) && (e.GivesDraws || measure.Metric != metrics.LOOName || !e.Target.Traits().Outside):
			stored = append(stored, measure)
		default:
			e.Record(measure)
		}
	}
	values := m.Replicates * m.size()
	m.work = s.Schedule(&plan.Work{
		Key: e.Key, Writes: []results.Rows{{Output: results.Main, Columns: metricColumns, Count: values}},
		Seconds: func() float64 { return float64(float64(values)*valueSeconds) + e.ReadingSeconds(len(stored)) },
		MakeTasks: func() (tasks []*pipeline.Task) {
			outcomes, draws := e.Work.Outputs(chains.Outcomes), e.StoredDraws()
			for i, replicates := range e.Shards() {
				task := measureKind.Task(measureSpec{e.Target.Spec, replicates, e.Checkpoints, measures, e.Recorded, stored, derivations}, outcomes[i])
				if stored != nil {
					task.AddInput(draws[i])
				}
				tasks = append(tasks, chains.Taking(stored, e.Target.Spec.BuiltBy(task)))
			}
			return tasks
		},
	})
	s.Give(m)
	settings.measured = append(settings.measured, m)
	return nil
}
