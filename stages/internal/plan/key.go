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

// keySchema returns all the key columns.
func (cs Columns) keySchema() table.Schema {
	schema := table.NewSchema(column.Target, column.Case)
	for _, c := range cs {
		schema = append(schema, c.Field)
	}
	return append(schema, column.Sampler.Field())
}

// keyValues returns what k puts in the columns of keySchema.
func (cs Columns) keyValues(k Key) []table.Value {
	values := []table.Value{table.String(k.Case.Stage), table.String(k.Case.Label())}
	for _, c := range cs {
		values = append(values, tableValue(k.Case.Values.Lookup(c.Name)))
	}
	return append(values, table.String(k.SamplerName))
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
