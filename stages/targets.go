package stages

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	_ "github.com/roadrunner/roadrunner/forward/formula" // registers its model
	_ "github.com/roadrunner/roadrunner/forward/outside" // registers its models
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Targets, "One target for each case.", func() plan.Kind { return &targetsSettings{} })
}

type targetsSettings struct {
	From  []string                      `json:"from" help:"The simulate stage that a lorenz96_closure is calibrated against; its cases are this stage's too."`
	Cases config.Node                   `json:"cases" help:"A list of cases, each a map from names to values that later settings may use."`
	Grid  config.Node                   `json:"grid" help:"A map from names to lists of values; every combination is a case."`
	Model setting.Choice[forward.Model] `json:"model" required:"true" help:"The kind of target and its settings."`
}

// A storedTarget is a target as the manifest holds it.
type storedTarget struct {
	results.Case
	chains.Target
}

// Plan weighs all the models before it builds any, so that most grids that are too large take no memory.
func (targetsSettings) Plan(s *plan.Stage) error {
	targets, sources, err := casesOf(s)
	if err != nil {
		return err
	}
	var declared, built cells.Holding
	for _, t := range targets {
		var settings targetsSettings
		if err := s.Node.Decode(&settings, t.Values); err != nil {
			return s.InCase(t.Case, err)
		}
		if err := declared.Add(forward.TraitsOf(settings.Model.Settings).Bytes, "dimensions or components"); err != nil {
			return s.InCase(t.Case, setting.At("model", err))
		}
		t.Model, t.Spec = s.Node.Get("model"), chains.Target{Model: settings.Model, Seed: s.Seed, Address: t.Address()}
	}
	var stored []storedTarget
	for _, t := range targets {
		err := build(s, t, sources[t])
		if err == nil {
			err = built.Add(t.Traits().Bytes, "rows")
		}
		if err != nil {
			return s.InCase(t.Case, setting.At("model", err))
		}
		note(s, t)
		stored = append(stored, storedTarget{t.Stored(), t.Spec})
	}
	s.Resolved = stored
	return nil
}

// note tells what the target has to say, unless another case has said it or the stage has said enough.
func note(s *plan.Stage, t *cells.Target) {
	const mostNotes = 10
	if noting, ok := t.Target.(forward.Noting); ok {
		for _, text := range noting.Notes() {
			if text = s.Name + ": " + text; len(s.Notes) < mostNotes && !slices.Contains(s.Notes, text) {
				s.Notes = append(s.Notes, text)
			}
		}
	}
}

// casesOf returns a target, not yet built, for each of the stage's own cases. If it has
// an input, those come within each of that one's cases, which is then their source.
func casesOf(s *plan.Stage) (targets []*cells.Target, sourceOf map[*cells.Target]cells.Source, err error) {
	sources := []cells.Source{nil}
	if len(s.Inputs) > 1 {
		return nil, nil, s.Node.Get("from").Errorf("a targets stage takes one simulate stage; give that one cases, or give each its own targets stage")
	} else if len(s.Inputs) == 1 {
		if sources, err = plan.Gather[cells.Source](s, "a simulate stage"); err != nil {
			return nil, nil, err
		}
	}
	sourceOf = map[*cells.Target]cells.Source{}
	for _, source := range sources {
		var outer plan.Case
		if source != nil {
			outer = *source.CellKey().Case
		}
		cases, err := s.Cases(outer)
		if err != nil {
			return nil, nil, err
		}
		for _, c := range cases {
			t := &cells.Target{Case: c}
			targets, sourceOf[t] = append(targets, t), source
		}
		if len(targets) > plan.MaxCases {
			return nil, nil, s.Errorf("with those of %q, the stage has more than %d cases; give fewer", outer.Stage, plan.MaxCases)
		}
	}
	return targets, sourceOf, nil
}

// build builds a target from its spec and from its source, which may be nil, and hands it on.
func build(s *plan.Stage, t *cells.Target, source cells.Source) (err error) {
	if source != nil {
		if err := source.Prepare(s, t); err != nil {
			return err
		}
	}
	s.Give(t)
	t.Target, err = t.Spec.Build(nil)
	return err
}

func (targetsSettings) Restore(s *plan.Stage, stored results.Stage, r plan.Replicate) (err error) {
	var cases []storedTarget
	if err := stored.Decode(&cases); err != nil {
		return err
	}
	i := slices.IndexFunc(cases, func(c storedTarget) bool { return c.Label == r.Case })
	if i < 0 {
		return fmt.Errorf("the manifest lacks the case %q of %s; run the experiment again", r.Case, s.Name)
	}
	setting.MoveFiles(&cases[i], r.Follow)
	s.Resolved = cases[i : i+1]
	t := &cells.Target{Case: s.RestoreCase(cases[i].Case), Spec: cases[i].Target}
	var source cells.Source
	if model, ok := t.Spec.Model.Settings.(cells.Dependent); ok {
		if source, err = model.RestoreSource(s, t); err != nil {
			return err
		}
	}
	if err := build(s, t, source); err != nil {
		return fmt.Errorf("the model of %s: %w", s.Name, err)
	}
	return nil
}
