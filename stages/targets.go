package stages

import (
	"github.com/roadrunner/roadrunner/forward"
	_ "github.com/roadrunner/roadrunner/forward/formula" // registers its model
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

func init() {
	register("targets", "One target for each case.", func() kind { return &targetsSettings{} })
}

type targetsSettings struct {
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
	// columns are those of all the stage's cases.
	columns caseColumns
}

func (t *target) cellKey() key { return key{target: t} }

// A resolvedTarget is a target as the manifest holds it.
type resolvedTarget struct {
	Case string `json:"case"`
	chains.Target
}

func (targetsSettings) plan(s *stage) error {
	list, err := readCases(s.node.Get("cases"), s.node.Get("grid"))
	if err != nil {
		return err
	}
	var resolved []resolvedTarget
	for _, values := range list.cases {
		t := &target{stage: s.name, values: values, columns: list.columns}
		if err := t.build(s); err != nil {
			return config.InCase(s.node.Locate(err), values)
		}
		s.give(t)
		resolved = append(resolved, resolvedTarget{values.String(), t.spec})
	}
	s.resolved = resolved
	return nil
}

func (t *target) build(s *stage) (err error) {
	var settings targetsSettings
	if err := s.node.Decode(&settings, t.values); err != nil {
		return err
	}
	t.spec = chains.Target{Model: settings.Model, Seed: s.seed, Address: addressOf(t.values)}
	t.Target, err = t.spec.Build()
	return setting.At("model", err)
}
