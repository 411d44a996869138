// Package table holds tables as Arrow records, passes them between tasks as
// Arrow streams, and publishes them as Parquet.
//
// A column is declared once, as a typed name that both writes and reads:
//
//	const (
//		replicate = table.Int("replicate")
//		value     = table.Float("value")
//	)
//
//	w := table.NewWriter(out, table.NewSchema(replicate, value))
//	w.Row(0, 1.5)
//	replicate.Append(w, 1, 2)
//	value.Append(w, 2.5, math.NaN())
//	err := w.Close()
//
//	batch, err := table.Read(in)
//	values := value.Of(batch)
//
// Every column may hold nulls. In Go a null is NaN, the empty string or
// [NullInt], so no table can store a NaN.
package table

import (
	"math"
	"slices"
)

// A Type is the type of a column's values.
type Type string

// The types that a column can have.
const (
	FloatType Type = "double"
	IntType   Type = "int64"
	TextType  Type = "string"
)

// NullInt stands for null in a column of integers.
const NullInt = math.MinInt64

// Scalar is the Go type of a column's values.
type Scalar interface{ float64 | int64 | string }

// A Column is the name of a column whose values are of type T.
type Column[T Scalar] string

type (
	// Float names a column of doubles.
	Float = Column[float64]
	// Int names a column of integers.
	Int = Column[int64]
	// Text names a column of strings.
	Text = Column[string]
)

// Field returns the column's name and type.
func (c Column[T]) Field() Field {
	switch any(*new(T)).(type) {
	case float64:
		return Field{string(c), FloatType}
	case int64:
		return Field{string(c), IntType}
	default:
		return Field{string(c), TextType}
	}
}

// A Field is a column's name and type as plain data.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// A Schema lists a table's columns in order.
type Schema []Field

// NewSchema returns the schema with these columns.
func NewSchema(columns ...interface{ Field() Field }) Schema {
	schema := make(Schema, len(columns))
	for i, c := range columns {
		schema[i] = c.Field()
	}
	return schema
}

// Index returns the position of the named column, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s, func(f Field) bool { return f.Name == name })
}

// A Value is one number or text, such as a part of a key. The zero Value is null.
type Value struct {
	Number *float64 `json:"number,omitempty"`
	Text   string   `json:"text,omitempty"`
}

// Number returns x as a Value.
func Number(x float64) Value { return Value{Number: &x} }

// String returns s as a Value.
func String(s string) Value { return Value{Text: s} }

// Equal reports whether two values are the same.
func (v Value) Equal(w Value) bool {
	if v.Number != nil && w.Number != nil {
		return *v.Number == *w.Number
	}
	return v == w
}

// less is false if either value is null.
func (v Value) less(w Value) bool {
	if v.Number != nil && w.Number != nil {
		return *v.Number < *w.Number
	}
	return v.Text != "" && v.Text < w.Text
}
