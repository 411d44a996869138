package plan

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Key tells a cell's rows from all others in a table.
type Key struct {
	Case *Case
	// SamplerName is empty for what belongs to the case alone.
	SamplerName string
	// Grid follows from the sampler's name.
	Grid *GridPoint
}

// columns returns those that the key has values for.
func (k Key) columns() Columns {
	if k.Grid == nil {
		return k.Case.columns
	}
	return slices.Concat(k.Case.columns, k.Grid.columns)
}

// Value returns what the key puts in a column, or nil.
func (k Key) Value(c Column) expression.Value {
	switch {
	case !c.ofSampler:
		return k.Case.Values.Lookup(c.Name)
	case k.Grid != nil:
		return k.Grid.values.Lookup(c.Name)
	}
	return nil
}

// CellKey implements [Cell].
func (k Key) CellKey() Key { return k }

// String is a label such as "targets d=2,m=1 rapt".
func (k Key) String() string {
	words := []string{k.Case.Stage, k.Case.Label(), k.SamplerName}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// Values returns what the key puts in each of its columns.
func (k Key) Values() map[string]table.Value {
	values, schema := map[string]table.Value{}, k.Case.columns.keySchema()
	for i, value := range k.Case.columns.keyValues(k) {
		values[schema[i].Name] = value
	}
	return values
}

// keyed lists something of each key column: the target, the case and its values, and the sampler and its settings.
func keyed[T any](cs Columns, target, label, sampler T, of func(Column) T) []T {
	ofCase, ofSampler := []T{target, label}, []T{sampler}
	for _, c := range cs {
		if c.ofSampler {
			ofSampler = append(ofSampler, of(c))
		} else {
			ofCase = append(ofCase, of(c))
		}
	}
	return append(ofCase, ofSampler...)
}

// keySchema returns all the key columns.
func (cs Columns) keySchema() table.Schema {
	return keyed(cs, column.Target.Field(), column.Case.Field(), column.Sampler.Field(), func(c Column) table.Field { return c.Field })
}

// keyValues returns what k puts in the columns of keySchema.
func (cs Columns) keyValues(k Key) []table.Value {
	return keyed(cs, table.String(k.Case.Stage), table.String(k.Case.Label()), table.String(k.SamplerName), func(c Column) table.Value { return tableValue(k.Value(c)) })
}

// tableValue is null for a value that the case lacks.
func tableValue(value expression.Value) table.Value {
	switch v := value.(type) {
	case expression.Number:
		return table.Number(float64(v))
	case expression.Text:
		return table.String(string(v))
	default:
		return table.Value{}
	}
}
