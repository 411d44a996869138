package plan

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Column is the key column of one case value, or of one setting in a sampler's grid.
type Column struct {
	table.Field
	// node is where the name was first written.
	node      config.Node
	ofSampler bool
}

// Columns lists case values in the order in which they first appear.
type Columns []Column

// add takes in a column, unless it is there already.
func (cs *Columns) add(c Column) error {
	i := cs.index(c.Name)
	switch {
	case i < 0:
		*cs = append(*cs, c)
	case (*cs)[i].ofSampler != c.ofSampler:
		return c.node.Errorf("%q is both a case value and a setting in a sampler's grid, and the two would share a column; rename the case value", c.Name)
	case c.ofSampler && (*cs)[i].Type != c.Type:
		return c.node.Errorf("%q takes both numbers and other values in the samplers' grids, but its column can hold only one type; sweep the two in different stages", c.Name)
	case (*cs)[i].Name != c.Name:
		return c.node.Errorf("the case values %q and %q differ only in letter case, which SQL ignores in a column's name; rename one", (*cs)[i].Name, c.Name)
	case (*cs)[i].Type != c.Type:
		return c.node.Errorf("%q is a number in one case and a text in another, but its column can hold only one type; mend the value, or quote all of them", c.Name)
	}
	return nil
}

// index finds a column as SQL does, in any letter case.
func (cs Columns) index(name string) int {
	return slices.IndexFunc(cs, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// avoid returns an error if a case value has the name of a column in schema.
func (cs Columns) avoid(schema table.Schema) error {
	for _, f := range schema {
		if i := cs.index(f.Name); i >= 0 && cs[i].ofSampler {
			return cs[i].node.Errorf("the setting %q would collide with the column %q of the results; rename the model's variable, or list the samplers one by one", cs[i].Name, f.Name)
		} else if i >= 0 {
			return cs[i].node.Errorf("the case value %q collides with the column %q of the results; rename it", cs[i].Name, f.Name)
		}
	}
	return nil
}

// Collides reports whether one of the key's values has the name of a column in schema.
func (k Key) Collides(schema table.Schema) bool { return k.columns().avoid(schema) != nil }

// CaseColumns returns the columns that the keys of the stage's cells and work so far need.
func (s *Stage) CaseColumns() (Columns, error) {
	cells := slices.Clip(s.cells)
	for _, w := range s.work {
		if w.Case != nil {
			cells = append(cells, w)
		}
	}
	var all Columns
	for _, c := range cells {
		for _, own := range c.CellKey().columns() {
			if err := all.add(own); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// fieldOf returns the column that holds a case value.
func fieldOf(b expression.Binding) table.Field {
	if _, isNumber := b.Value.(expression.Number); isNumber {
		return table.Float(b.Name).Field()
	}
	return table.Text(b.Name).Field()
}
