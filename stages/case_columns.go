package stages

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A caseColumn is the key column of one case value.
type caseColumn struct {
	table.Field
	// node is where the name was first written.
	node config.Node
}

// caseColumns lists case values in the order in which they first appear.
type caseColumns []caseColumn

// add takes in a column, unless it is there already.
func (cs *caseColumns) add(c caseColumn) error {
	i := cs.index(c.Name)
	switch {
	case i < 0:
		*cs = append(*cs, c)
	case (*cs)[i].Name != c.Name:
		return c.node.Errorf("the case values %q and %q differ only in letter case, which SQL ignores in a column's name; rename one", (*cs)[i].Name, c.Name)
	case (*cs)[i].Type != c.Type:
		return c.node.Errorf("%q is a number in one case and a text in another, but its column can hold only one type; mend the value, or quote all of them", c.Name)
	}
	return nil
}

// index finds a column as SQL does, in any letter case.
func (cs caseColumns) index(name string) int {
	return slices.IndexFunc(cs, func(c caseColumn) bool { return strings.EqualFold(c.Name, name) })
}

// avoid returns an error if a case value has the name of a column in schema.
func (cs caseColumns) avoid(schema table.Schema) error {
	for _, f := range schema {
		if i := cs.index(f.Name); i >= 0 {
			return cs[i].node.Errorf("the case value %q collides with the column %q of the results; rename it", cs[i].Name, f.Name)
		}
	}
	return nil
}

// caseColumnsOf returns the columns that the cells' keys need.
func caseColumnsOf(cells []cell) (caseColumns, error) {
	var all caseColumns
	for _, c := range cells {
		for _, own := range c.cellKey().target.columns {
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
