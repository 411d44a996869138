package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Case is one combination of the values that a stage's settings may use.
type Case struct {
	// Stage names the stage that declares it.
	Stage  string
	Values config.Values
	// columns are those of all the stage's cases.
	columns Columns
}

// CellKey implements [Cell], for what belongs to the case alone.
func (c *Case) CellKey() Key { return Key{Case: c} }

// Label spells the values, as in "d=2,m=1".
func (c *Case) Label() string { return c.Values.String() }

// Address formats the values in a form that does not depend on their
// order. It is a part of the address of the case's random streams.
func (c *Case) Address() string {
	pairs := make([]string, len(c.Values))
	for i, b := range c.Values {
		pairs[i] = fmt.Sprintf("%s=%q", b.Name, b.Value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, ",")
}

// Stored returns the case as the manifest holds it.
func (c *Case) Stored() results.Case {
	return results.Case{Label: c.Label(), Values: storedValues(c.Values)}
}

func storedValues(values config.Values) (stored setting.Named[table.Value]) {
	for _, b := range values {
		stored = append(stored, setting.NamedValue[table.Value]{Name: b.Name, Value: tableValue(b.Value)})
	}
	return stored
}

func restoredBinding(v setting.NamedValue[table.Value]) expression.Binding {
	if v.Value.Number != nil {
		return expression.Binding{Name: v.Name, Value: expression.Number(*v.Value.Number)}
	}
	return expression.Binding{Name: v.Name, Value: expression.Text(v.Value.Text)}
}

// RestoreCase returns a stored case as the stage's only one.
func (s *Stage) RestoreCase(stored results.Case) *Case {
	c := &Case{Stage: s.Name}
	for _, v := range stored.Values {
		b := restoredBinding(v)
		c.Values, c.columns = append(c.Values, b), append(c.columns, Column{Field: fieldOf(b)})
	}
	return c
}
