package stages

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/column"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A key tells a cell's rows from all others in a table.
type key struct {
	target *target
	// sampler is empty for what belongs to the target alone.
	sampler string
}

func (k key) cellKey() key { return k }

// String is a label such as "targets d=2,m=1 rapt".
func (k key) String() string {
	words := []string{k.target.stage, k.target.values.String(), k.sampler}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// keySchema returns all the key columns.
func (cs caseColumns) keySchema() table.Schema {
	schema := table.NewSchema(column.Target, column.Case)
	for _, c := range cs {
		schema = append(schema, c.Field)
	}
	return append(schema, column.Sampler.Field())
}

// keyValues returns what k puts in the columns of keySchema.
func (cs caseColumns) keyValues(k key) []table.Value {
	values := []table.Value{table.String(k.target.stage), table.String(k.target.values.String())}
	for _, c := range cs {
		values = append(values, tableValue(k.target.values.Lookup(c.Name)))
	}
	return append(values, table.String(k.sampler))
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
