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
	stored := results.Case{Label: c.Label()}
	for _, b := range c.Values {
		stored.Values = append(stored.Values, setting.NamedValue[table.Value]{Name: b.Name, Value: tableValue(b.Value)})
	}
	return stored
}

// RestoreCase returns a stored case as the stage's only one.
func (s *Stage) RestoreCase(stored results.Case) *Case {
	c := &Case{Stage: s.Name}
	for _, v := range stored.Values {
		b := expression.Binding{Name: v.Name, Value: expression.Text(v.Value.Text)}
		if v.Value.Number != nil {
			b.Value = expression.Number(*v.Value.Number)
		}
		c.Values, c.columns = append(c.Values, b), append(c.columns, Column{Field: fieldOf(b)})
	}
	return c
}
