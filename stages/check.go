package stages

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/check"
)

// A Check tests one of an experiment's samplers.
type Check struct {
	// Name is the sampler's, with the stage and case that it is taken from if other settings go by the same name.
	Name string
	// Elsewhere is set for a program, whose moves are out of sight. It cannot be run.
	Elsewhere bool

	subject check.Subject
	budget  bool
}

// A CheckResult is that of one of a check's two tests.
type CheckResult = check.Result

// Run tests the sampler for invariance, and for the same bits at any width.
func (c Check) Run(ctx context.Context) (invariance, width CheckResult) {
	return c.subject.Invariance(ctx), c.subject.Width(ctx, c.budget)
}

// Checks returns one for each sampler of the plan, and more if its settings differ between cases.
func Checks(p *Plan) (checks []Check) {
	seen, named := map[string]bool{}, map[string]bool{}
	for _, stage := range p.Stages() {
		for _, cell := range p.Cells(stage.Name) {
			e, runsChains := cell.(*cells.Ensemble)
			if !runsChains || stage.Kind != results.Sample {
				continue
			}
			c := Check{Name: e.SamplerName, Elsewhere: e.GivesDraws, budget: e.Budget}
			c.subject = check.Subject{Algorithm: e.Algorithm(), Dimension: forward.SpaceOf(e.Target.Target).Dimension(), Chains: len(e.Starts), Seed: e.Target.Spec.Seed}
			if e.Fit != nil {
				// Its chains are independent.
				c.subject.Chains = 1
			}
			key := c.Name
			if !c.Elsewhere {
				c.subject = c.subject.Reduced()
				settings, _ := json.Marshal(c.subject) // They reach each task as JSON.
				key = fmt.Sprint(c.Name, c.budget, string(settings))
			}
			if seen[key] {
				continue
			}
			if named[c.Name] {
				c.Name = stage.Name + " (" + e.String() + ")"
			}
			checks, seen[key], named[e.SamplerName] = append(checks, c), true, true
		}
	}
	return checks
}
