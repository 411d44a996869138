// Package outside holds the models that another process evaluates: a child
// program that speaks JSON lines, and a UM-Bridge server.
package outside

import (
	"context"
	"errors"
	"os"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Common is the settings that all outside models have.
type Common struct {
	Parameters forward.Parameters `json:"parameters" required:"true" help:"The unknowns, such as mu: {} or sigma: {lower: 0}, in the order that the model takes them."`
	Prior      *Prior             `json:"prior,omitempty" help:"Lines of a formula, such as mu ~ normal(0, 1), which are added to the model's log density."`
	Truth      forward.TrueValues `json:"truth,omitempty" help:"The true values of parameters."`
	Noisy      bool               `json:"noisy,omitempty" help:"The density is a random estimate; the model gets a seed with each point."`
	Sources    []setting.File     `json:"files,omitempty" help:"All the files that define the model. Results are reused until one changes."`
	Version    string             `json:"version,omitempty" help:"Any text that names the model's state. Results are reused until it changes."`
	Timeout    float64            `json:"timeout" min:"0.001" max:"1e7" help:"The seconds to wait for one answer."`
	Seconds    float64            `json:"seconds" min:"0" max:"1e6" help:"About how long one point takes. From 0.001 on, each replicate is a task of its own."`
}

// defaultTimeout lets an interpreter load its libraries, and tells of a hang while the user still watches.
const defaultTimeout = 60

// Files implements [forward.Reading].
func (c *Common) Files() []setting.File { return c.Sources }

// Traits implements [forward.Described].
func (c *Common) Traits() forward.Traits {
	return forward.Traits{Outside: true, Volatile: len(c.Sources) == 0 && c.Version == ""}
}

// target checks the common settings. A fault of the evaluator is blamed on the setting with the given key.
func (c *Common) target(key string, connect func() evaluator) (forward.Target, error) {
	outline, err := forward.NewOutline(c.Parameters, c.Truth, c.Seconds)
	if err != nil {
		return nil, err
	}
	for i, file := range c.Sources {
		if info, err := os.Stat(string(file)); err == nil && !info.Mode().IsRegular() {
			return nil, setting.AtItem("files", i, errors.New("is not a plain file; list the files of a folder one by one, or give a version"))
		}
	}
	t := target{Outline: outline, connect: connect, key: key, noisy: c.Noisy, ctx: context.Background()}
	if c.Prior != nil {
		t.prior, err = c.Prior.target(c.Parameters)
	}
	return t, err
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

func (p *Prior) target(parameters forward.Parameters) (forward.Target, error) {
	t, err := (&formula.Model{Parameters: parameters, Density: p.Lines, Partial: true, Case: p.Case}).Target()
	if blame, ok := errors.AsType[*setting.Error](err); ok && blame.Path[0] == "density" {
		blame.Path[0] = "prior"
	}
	return t, err
}
