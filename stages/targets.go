package stages

import (
	"github.com/roadrunner/roadrunner/forward"
	_ "github.com/roadrunner/roadrunner/forward/formula" // registers its model
	_ "github.com/roadrunner/roadrunner/forward/outside" // registers its models
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

func init() {
	register("targets", "One target for each case.", func() kind { return &targetsSettings{} })
}

type targetsSettings struct {
	From  []string                      `json:"from" help:"The simulate stage that a lorenz96_closure is calibrated against; its cases are this stage's too."`
	Cases config.Node                   `json:"cases" help:"A list of cases, each a map from names to values that later settings may use."`
	Grid  config.Node                   `json:"grid" help:"A map from names to lists of values; every combination is a case."`
	Model setting.Choice[forward.Model] `json:"model" required:"true" help:"The kind of target and its settings."`
}

// A target is one case of a targets stage.
type target struct {
	forward.Target
	// spec is what a task builds the target from.
	spec   chains.Target
	stage  string
	values config.Values
	// model is where the experiment gives the model.
	model config.Node
	// columns are those of all the stage's cases.
	columns caseColumns
	// nature is the simulation that the target is calibrated against, if any.
	nature *simulation
}

func (t *target) cellKey() key { return key{target: t} }

// slowOutside reports whether another process takes a millisecond or more for a
// point. Lanes then gain nothing, and replicates are better spread over the jobs.
func (t *target) slowOutside() bool {
	return t.traits().Outside && t.traits().Seconds >= 1e-3
}

func (t *target) traits() forward.Traits { return forward.TraitsOf(t.Target) }

// A resolvedTarget is a target as the manifest holds it.
type resolvedTarget struct {
	Case   string                     `json:"case"`
	Values setting.Named[table.Value] `json:"values,omitempty"`
	chains.Target
}

func (t *target) resolve() resolvedTarget {
	r := resolvedTarget{Case: t.values.String(), Target: t.spec}
	for _, b := range t.values {
		r.Values = append(r.Values, setting.NamedValue[table.Value]{Name: b.Name, Value: tableValue(b.Value)})
	}
	return r
}

// restore builds the target again, as the only case of the stage with this name.
func (r resolvedTarget) restore(stage string) (t *target, err error) {
	t = &target{spec: r.Target, stage: stage}
	for _, v := range r.Values {
		b := expression.Binding{Name: v.Name, Value: expression.Text(v.Value.Text)}
		if v.Value.Number != nil {
			b.Value = expression.Number(*v.Value.Number)
		}
		t.values, t.columns = append(t.values, b), append(t.columns, caseColumn{Field: fieldOf(b)})
	}
	t.Target, err = t.spec.Build(nil)
	return t, err
}

func (targetsSettings) plan(s *stage) error {
	targets, err := targetsOf(s)
	if err != nil {
		return err
	}
	if err := decodeModels(s, targets); err != nil {
		return err
	}
	if err := buildTargets(s, targets); err != nil {
		return err
	}
	var resolved []resolvedTarget
	for _, t := range targets {
		s.give(t)
		resolved = append(resolved, t.resolve())
	}
	s.resolved = resolved
	return nil
}

// decodeModels gives each target its settings, and refuses them if they would not fit in memory once built.
func decodeModels(s *stage, targets []*target) error {
	var held holding
	for _, t := range targets {
		var settings targetsSettings
		err := s.node.Decode(&settings, t.values)
		if err == nil {
			err = setting.At("model", held.add(forward.TraitsOf(settings.Model.Settings).Bytes, "dimensions or components"))
		}
		if err != nil {
			return config.InCase(s.node.Locate(err), t.values)
		}
		t.model = s.node.Get("model")
		t.spec = chains.Target{Model: settings.Model, Seed: s.seed, Address: addressOf(t.values)}
		if t.nature != nil {
			t.spec.Nature = &t.nature.Nature
			s.gatherEvidence(t)
		}
	}
	return nil
}

func buildTargets(s *stage, targets []*target) (err error) {
	held := survey{cases: len(targets)}
	for _, i := range held.order() {
		t := targets[i]
		t.Target, err = t.spec.Build(nil)
		if err == nil {
			err = held.add(t.traits().Bytes, "rows")
		}
		if err != nil {
			return config.InCase(s.node.Locate(setting.At("model", err)), t.values)
		}
	}
	return nil
}
