// Package formula is the model that users write as lines such as
// y ~ normal(a + b*x, sigma). It reads the lines into a graph of arithmetic,
// which runs on lane kernels.
package formula

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

func init() {
	forward.Register("formula", "A density written as lines such as y ~ normal(a + b*x, sigma), over parameters and columns of data.",
		func() forward.Model { return &Model{} })
}

// Model is the settings of a formula.
type Model struct {
	Sample
	Parameters forward.Parameters                       `json:"parameters" required:"true" help:"The unknowns, such as mu: {} or sigma: {lower: 0}. A size or a bound may come from the data, as in size: levels(county)."`
	Let        setting.Named[Expression]                `json:"let,omitempty" help:"Names for expressions. They are not recorded."`
	ODE        *ODE                                     `json:"ode,omitempty" help:"Differential equations, whose states the lines see at the given times."`
	Outside    setting.Named[setting.Choice[Predictor]] `json:"outside,omitempty" help:"Names for vectors that a program or a server computes."`
	Density    []Line                                   `json:"density" required:"true" min:"1" help:"Lines such as y ~ normal(mu, sigma), and bare terms, which add up to the log density."`
	Derived    setting.Named[Expression]                `json:"derived,omitempty" help:"Expressions that are recorded like the parameters."`
	Truth      Truth                                    `json:"truth,omitempty" help:"A map from parameters and derived variables to their true values; or prior, for each replicate to draw its own."`
	Simulate   []string                                 `json:"simulate,omitempty" help:"Columns that each replicate draws for itself from their lines, at the truth."`
	Predict    setting.File                             `json:"predict,omitempty" help:"A file of new rows, for which the table STAGE_predictions describes the data that the fitted model expects."`

	// Given names vectors that a caller in Go adds to the data.
	Given setting.Named[[]float64] `json:"-"`
	// DrawsTruth is set by `truth: prior`.
	DrawsTruth bool `json:",omitempty"`
	// Case holds the values of the case, which expressions may use by name.
	Case setting.Named[CaseValue] `json:",omitempty"`

	// sized keeps the table from which sizes were taken, so that it is read only once.
	sized *datafile.Table
}

// Sample is the settings that give a formula its rows.
type Sample struct {
	Data    setting.File     `json:"data,omitempty" help:"A CSV or Parquet file, whose columns the formula uses by name."`
	Read    datafile.Options `json:"read,omitzero" help:"How to read the data file, where it can be read in two ways."`
	Rows    int              `json:"rows,omitempty" min:"1" max:"10000000" help:"The sample size: how many rows to simulate, or to take from the top of the file."`
	Missing string           `json:"missing,omitempty" oneof:"refuse drop" help:"What to do with the rows that have a gap in a column in use; the default is refuse."`
}

// A CaseValue is a number or, if Text is set, a word.
type CaseValue struct {
	Number float64 `json:"number,omitempty"`
	Text   *string `json:"text,omitempty"`
}

// Files implements forward.Reading.
func (m *Model) Files() (files []setting.File) {
	if m.Data != "" {
		files = append(files, m.Data)
	}
	if m.Predict != "" {
		files = append(files, m.Predict)
	}
	for _, o := range m.Outside {
		files = append(files, o.Value.Settings.Files()...)
	}
	return files
}

// DecodeConfig implements config.Decoder. It keeps the case's values for the expressions.
func (m *Model) DecodeConfig(node config.Node, values config.Values) error {
	m.Case, m.DrawsTruth = CaseOf(values), node.Get("truth").IsScalar()
	node, err := m.fillParameters(node, values)
	if err != nil {
		return err
	}
	type plain Model
	return node.Decode((*plain)(m), values)
}

// CaseOf returns a case's values as a model holds them, sorted by name.
func CaseOf(values config.Values) (held setting.Named[CaseValue]) {
	for _, binding := range values {
		var v CaseValue
		if x, ok := binding.Value.(expression.Number); ok {
			v.Number = float64(x)
		} else {
			v.Text = new(binding.Value.String())
		}
		held = append(held, setting.NamedValue[CaseValue]{Name: binding.Name, Value: v})
	}
	slices.SortFunc(held, func(a, b setting.NamedValue[CaseValue]) int { return strings.Compare(a.Name, b.Name) })
	return held
}

// An Expression is the text of an expression.
type Expression string

// DecodeConfig implements config.Decoder. YAML takes [1, 2] for a list of its own, which is spelt out again.
func (e *Expression) DecodeConfig(node config.Node, values config.Values) error {
	if node.IsScalar() {
		*e = Expression(node.Text())
		return nil
	}
	if !node.IsList() {
		return node.Errorf("an expression is needed here; if it has a colon, put all of it in quotes")
	}
	var items []Expression
	err := node.Decode(&items, values)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	*e = Expression("[" + strings.Join(texts, ", ") + "]")
	return err
}

// A Line is the text of one line of a density.
type Line string

// DecodeConfig implements config.Decoder.
func (l *Line) DecodeConfig(node config.Node, values config.Values) error {
	if node.IsList() {
		return node.Errorf("YAML takes this line for a list; write a leading minus without a space after it, as in -x^2, or put the line in quotes")
	}
	return (*Expression)(l).DecodeConfig(node, values)
}
