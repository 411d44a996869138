package outside

import (
	"errors"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// Common is the settings of a model that takes all the parameters.
type Common struct {
	Parameters forward.Parameters `json:"parameters" required:"true" help:"The unknowns, such as mu: {} or sigma: {lower: 0}, in the order that the model takes them."`
	Prior      *Prior             `json:"prior,omitempty" help:"Lines of a formula, such as mu ~ normal(0, 1), which are added to the model's log density."`
	Truth      forward.TrueValues `json:"truth,omitempty" help:"The true values of parameters."`
	Remote
}

// A Prior is the lines of a formula, and the values of the case that they may use.
type Prior struct {
	Lines []formula.Line                   `json:"lines"`
	Case  setting.Named[formula.CaseValue] `json:"case,omitempty"`
}

// DecodeConfig implements config.Decoder.
func (p *Prior) DecodeConfig(node config.Node, values config.Values) error {
	p.Case = formula.CaseOf(values)
	return node.Decode(&p.Lines, values)
}

// target builds the formula of the prior and one more line, about the model's answer.
// That is the log density itself if seen is nil, and else predicts what was seen.
func (c *Common) target(connect formula.Connector, seen *observations) (forward.Target, error) {
	outline, err := forward.NewOutline(c.Parameters, c.Truth, c.Seconds)
	if err != nil {
		return nil, err
	}
	// Without a prior, the parameters' names need not suit a formula.
	m := &formula.Model{Parameters: forward.Parameters{{Name: "point", Value: forward.Parameter{Size: len(outline.Variables())}}}}
	if c.Prior != nil {
		m = &formula.Model{Parameters: c.Parameters, Density: slices.Clip(c.Prior.Lines), Case: c.Prior.Case}
	}
	name, answer := unusedName(m, "output"), &wholeAnswer{Remote: &c.Remote, Declaration: formula.Declaration{Size: 1}, connect: connect}
	for _, parameter := range m.Parameters {
		answer.Input = append(answer.Input, formula.Expression(parameter.Name))
	}
	line := name
	if seen != nil {
		data, noise := unusedName(m, "observed"), unusedName(m, "noise")
		m.Given = setting.Named[[]float64]{{Name: data, Value: seen.data}, {Name: noise, Value: seen.noise}}
		answer.Size, line = len(seen.data), fmt.Sprintf("%s ~ normal(%s, %s)", data, name, noise)
	}
	m.Density = append(m.Density, formula.Line(line))
	m.Outside = setting.Named[setting.Choice[formula.Predictor]]{{Name: name, Value: setting.Choice[formula.Predictor]{Kind: "model", Settings: answer}}}
	inner, err := m.Target()
	if blame, ok := errors.AsType[*setting.Error](err); ok && blame.Path[0] == "density" {
		blame.Path[0] = "prior"
	}
	return target{outline, inner}, err
}

func unusedName(m *formula.Model, name string) string {
	for slices.Contains(m.Parameters.Names(), name) || slices.Contains(m.Case.Names(), name) {
		name += "_"
	}
	return name
}

// A wholeAnswer is the vector that a model's formula takes from the model.
type wholeAnswer struct {
	*Remote
	formula.Declaration
	connect formula.Connector
}

func (a *wholeAnswer) Prepare(string, int) (formula.Connector, error) { return a.connect, nil }

// A target has the density of its formula, and the names, bounds and truth that its settings give.
type target struct {
	forward.Outline
	formula forward.Target
}

func (t target) Traits() forward.Traits {
	traits := forward.TraitsOf(t.formula)
	traits.Seconds = t.Outline.Traits().Seconds
	return traits
}

func (t target) In(host forward.Host) forward.Target {
	return target{t.Outline, forward.In(host, t.formula)}
}

func (t target) Open(replicates lanes.Replicates) (forward.Density, error) {
	return t.formula.Open(replicates)
}
