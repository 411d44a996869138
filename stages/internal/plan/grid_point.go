package plan

import (
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A GridPoint holds the settings that one sampler takes from its grid. Each is a key column,
// as a case's value is, but no part of the address of random streams. It is nil without a grid.
type GridPoint struct {
	values  config.Values
	columns Columns
}

// Add takes in the setting with this key.
func (p *GridPoint) Add(key config.Node, value expression.Value) error {
	if p.columns.index(key.Text()) >= 0 {
		return key.Errorf("the grid has two settings named %q, which would share a column; give one of them outside the grid", key.Text())
	}
	p.add(expression.Binding{Name: key.Text(), Value: value}, key)
	return nil
}

func (p *GridPoint) add(b expression.Binding, key config.Node) {
	p.values, p.columns = append(p.values, b), append(p.columns, Column{Field: fieldOf(b), node: key, ofSampler: true})
}

// Stored returns the point as the manifest holds it.
func (p *GridPoint) Stored() setting.Named[table.Value] {
	if p == nil {
		return nil
	}
	return storedValues(p.values)
}

// RestoreGridPoint undoes [GridPoint.Stored].
func RestoreGridPoint(stored setting.Named[table.Value]) *GridPoint {
	p := new(GridPoint)
	for _, v := range stored {
		p.add(restoredBinding(v), config.Node{})
	}
	return p
}
