package stages

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A derivation is a metric that an expression makes of others.
type derivation struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
	// Metrics and Constants hold the names that it uses.
	Metrics   []string               `json:"metrics"`
	Constants setting.Named[float64] `json:"constants"`
}

// derivations checks the expressions, which may use the measured metrics, the case's numbers and those before them.
func (settings *metricsSettings) derivations(values expression.Scope) (all []derivation, err error) {
	var scope expression.Scope
	for _, name := range settings.Measure {
		scope = append(scope, expression.Binding{Name: name, Value: expression.Number(1)})
	}
	for _, entry := range settings.Derive {
		d, err := newDerivation(entry.Name, entry.Value, scope, values)
		if err != nil {
			return nil, setting.At("derive", err)
		}
		all, scope = append(all, d), append(scope, expression.Binding{Name: d.Name, Value: expression.Number(1)})
	}
	return all, nil
}

func newDerivation(name, text string, known, values expression.Scope) (d derivation, err error) {
	if _, taken := metrics.Lookup(name); taken || values.Lookup(name) != nil {
		return d, setting.Errorf(name, "is already the name of a metric or of a case's value; choose another")
	}
	if !isIdentifier(name) {
		return d, setting.Errorf(name, "cannot name a metric; use letters, digits and _, starting with a letter")
	}
	parsed, err := expression.Parse(text)
	if err != nil {
		return d, setting.At(name, err)
	}
	d = derivation{Name: name, Expression: text}
	scope := slices.Clone(known)
	for _, b := range values {
		if _, isNumber := b.Value.(expression.Number); isNumber {
			scope = append(scope, b)
		}
	}
	for _, used := range parsed.Names() {
		_, isMetric := metrics.Lookup(used)
		if x, isNumber := scope.Lookup(used).(expression.Number); known.Lookup(used) != nil {
			d.Metrics = append(d.Metrics, used)
		} else if isNumber {
			d.Constants = append(d.Constants, setting.NamedValue[float64]{Name: used, Value: float64(x)})
		} else if isMetric {
			return d, setting.Errorf(name, "uses the metric %s; add that to measure", used)
		}
	}
	if err := parsed.Check(scope); err != nil {
		return d, setting.At(name, err)
	}
	if len(d.Metrics) == 0 {
		return d, setting.Errorf(name, "uses no metric; write an expression such as ess_bulk / evaluations")
	}
	return d, nil
}

func isIdentifier(name string) bool {
	parsed, err := expression.Parse(name)
	if err != nil {
		return false
	}
	node, ok := parsed.Root.(*ast.IdentifierNode)
	return ok && node.Value == name
}

// A derivedQuantity is a derivation of one variable, or of the whole replicate.
type derivedQuantity struct {
	*derivation
	// operands holds the index of a quantity for each of the derivation's metrics.
	operands []int
}

// derive appends the derived quantities to the measured ones. They are per variable if any of their metrics is.
func derive(quantities []quantity, derivations []derivation) (_ []quantity, derived []derivedQuantity) {
	byMetric := map[string][]int{}
	for i, q := range quantities {
		byMetric[q.Metric] = append(byMetric[q.Metric], i)
	}
	for i, d := range derivations {
		widest := byMetric[d.Metrics[0]]
		for _, name := range d.Metrics {
			if quantities[byMetric[name][0]].Variable != "" {
				widest = byMetric[name]
			}
		}
		for v, like := range widest {
			q := derivedQuantity{derivation: &derivations[i]}
			for _, name := range d.Metrics {
				q.operands = append(q.operands, byMetric[name][v%len(byMetric[name])])
			}
			byMetric[d.Name] = append(byMetric[d.Name], len(quantities))
			quantities, derived = append(quantities, quantity{d.Name, quantities[like].Variable, quantities[like].Label}), append(derived, q)
		}
	}
	return quantities, derived
}

// fill computes the quantity with the index i in each of the rows, which hold all the quantities at one checkpoint.
// It is null where one of its metrics is, and where it is not finite.
func (q derivedQuantity) fill(rows [][]float64, i int) error {
	parsed, err := expression.Parse(q.Expression)
	if err != nil {
		return err
	}
	var scope expression.Scope
	for _, name := range q.Metrics {
		scope = append(scope, expression.Binding{Name: name})
	}
	for _, c := range q.Constants {
		scope = append(scope, expression.Binding{Name: c.Name, Value: expression.Number(c.Value)})
	}
	for _, row := range rows {
		defined := true
		for j, operand := range q.operands {
			scope[j].Value, defined = expression.Number(row[operand]), defined && !math.IsNaN(row[operand])
		}
		// What is left to go wrong, such as an index beyond a list, is undefined too.
		if row[i], err = parsed.Number(scope); err != nil || !defined || math.IsInf(row[i], 0) {
			row[i] = math.NaN()
		}
	}
	return nil
}
