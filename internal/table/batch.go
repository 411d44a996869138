package table

import (
	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// A Batch is a run of a table's rows, held by column. The zero Batch has no rows.
type Batch struct {
	schema Schema
	// Null slots hold NaN and NullInt, so numbers are read without a copy.
	record arrow.Record
}

// Schema returns the batch's columns.
func (b Batch) Schema() Schema { return b.schema }

// Len returns the number of rows.
func (b Batch) Len() int {
	if b.record == nil {
		return 0
	}
	return int(b.record.NumRows())
}

// index returns the position of a column, or -1. It takes no longer in a wide table.
func (b Batch) index(f Field) int {
	if b.record != nil {
		for _, i := range b.record.Schema().FieldIndices(f.Name) {
			if b.schema[i] == f {
				return i
			}
		}
	}
	return -1
}

// Of returns the column's values in b, which the caller must not change.
// It returns nil if b has no column of this name and type.
func (c Column[T]) Of(b Batch) []T {
	i := b.index(c.Field())
	if i < 0 {
		return nil
	}
	var values any
	switch a := b.record.Column(i).(type) {
	case *array.Float64:
		values = a.Float64Values()
	case *array.Int64:
		values = a.Int64Values()
	case *array.String:
		values = split(a.ValueBytes(), a.ValueOffsets())
	}
	typed, _ := values.([]T)
	return typed
}

// Texts reads a column of text in place, which is faster than [Column.Of] where most rows are passed over.
type Texts struct{ column *array.String }

// Texts returns the named column. One that the batch lacks is all null.
func (b Batch) Texts(c Text) Texts {
	if i := b.index(c.Field()); i >= 0 {
		column, _ := b.record.Column(i).(*array.String)
		return Texts{column}
	}
	return Texts{}
}

// At returns a row's text. It holds on to the whole column, so clone one that is kept.
func (t Texts) At(row int) string {
	if t.column == nil {
		return ""
	}
	return t.column.Value(row)
}

// split returns the texts that lie end to end in data, in memory of their own.
func split(data []byte, offsets []int32) []string {
	all, texts := string(data), make([]string, max(len(offsets)-1, 0))
	for i := range texts {
		texts[i] = all[offsets[i]:offsets[i+1]]
	}
	return texts
}

var arrowTypes = map[Type]arrow.DataType{
	FloatType: arrow.PrimitiveTypes.Float64,
	IntType:   arrow.PrimitiveTypes.Int64,
	TextType:  arrow.BinaryTypes.String,
}

func (s Schema) arrow() *arrow.Schema {
	fields := make([]arrow.Field, len(s))
	for i, f := range s {
		fields[i] = arrow.Field{Name: f.Name, Type: arrowTypes[f.Type], Nullable: true}
	}
	return arrow.NewSchema(fields, nil)
}

func schemaOf(s *arrow.Schema) Schema {
	schema := make(Schema, s.NumFields())
	for i := range schema {
		f := s.Field(i)
		schema[i].Name = f.Name
		for t, arrowType := range arrowTypes {
			if arrowType.ID() == f.Type.ID() {
				schema[i].Type = t
			}
		}
	}
	return schema
}
