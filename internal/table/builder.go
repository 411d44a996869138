package table

import (
	"fmt"
	"iter"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// A Builder gathers rows in memory, a row or a column at a time. It keeps its
// first error until the rows are taken.
type Builder struct {
	schema  Schema
	columns []buffer
	byField map[Field]*buffer
	values  int
	err     error
	// full, if set, takes the rows whenever there are enough for a batch.
	full func()
}

// batchValues is the size of a streamed batch: about half a megabyte.
const batchValues = 1 << 16

// A Sink is a [Builder] or a [Writer].
type Sink interface{ builder() *Builder }

func (b *Builder) builder() *Builder { return b }

// NewBuilder returns an empty Builder of a table with this schema.
func NewBuilder(schema Schema) *Builder {
	b := &Builder{schema: schema, columns: make([]buffer, len(schema)), byField: make(map[Field]*buffer, len(schema))}
	for i, f := range schema {
		b.columns[i].Field = f
		b.byField[f] = &b.columns[i]
	}
	return b
}

// Row adds a row: for each column a float64, an int or int64, a string, or nil for null.
func (b *Builder) Row(values ...any) {
	if len(values) != len(b.columns) {
		b.fail(fmt.Errorf("a row of %d values does not fit %d columns", len(values), len(b.columns)))
		return
	}
	for i, v := range values {
		if c := &b.columns[i]; !c.add(v) {
			b.fail(fmt.Errorf("column %q takes values of type %s", c.Name, c.Type))
		}
	}
	b.grew(&b.columns[0], len(values))
}

// Append adds values to the column. All columns must end up equally long, and
// a Writer holds the rows in memory until they are.
func (c Column[T]) Append(to Sink, values ...T) {
	b := to.builder()
	if column := b.column(c.Field()); column != nil {
		s := slot[T](column)
		*s = append(*s, values...)
		b.grew(column, len(values))
	}
}

// Repeat adds the same value n times, as Append would.
func (c Column[T]) Repeat(to Sink, value T, n int) {
	b := to.builder()
	if column := b.column(c.Field()); column != nil {
		s := slot[T](column)
		*s = appendRepeated(*s, []T{value}, n)
		b.grew(column, n)
	}
}

// Add adds the rows of a batch, which must have all of the builder's columns.
func (b *Builder) Add(batch Batch) {
	for _, f := range b.schema {
		switch f.Type {
		case FloatType:
			Float(f.Name).Append(b, Float(f.Name).Of(batch)...)
		case IntType:
			Int(f.Name).Append(b, Int(f.Name).Of(batch)...)
		case TextType:
			Text(f.Name).Append(b, Text(f.Name).Of(batch)...)
		}
	}
}

// Batch returns the rows. The Builder must not be used afterwards.
func (b *Builder) Batch() (Batch, error) {
	if b.err != nil || len(b.columns) == 0 {
		return Batch{}, b.err
	}
	first := &b.columns[0]
	arrays := make([]arrow.Array, len(b.columns))
	for i := range b.columns {
		c := &b.columns[i]
		if c.len() != first.len() {
			return Batch{}, fmt.Errorf("column %q has %d values, but %q has %d", c.Name, c.len(), first.Name, first.len())
		}
		arrays[i] = c.array()
	}
	return Batch{b.schema, array.NewRecord(b.schema.arrow(), arrays, int64(first.len()))}, nil
}

// Collect joins batches of one schema into one.
func Collect(batches iter.Seq2[Batch, error]) (Batch, error) {
	var first Batch
	var all *Builder
	for batch, err := range batches {
		switch {
		case err != nil:
			return Batch{}, err
		case first.record == nil:
			first = batch
			continue
		case all == nil:
			all = NewBuilder(first.schema)
			all.Add(first)
		}
		all.Add(batch)
	}
	if all == nil {
		return first, nil
	}
	return all.Batch()
}

func (b *Builder) column(f Field) *buffer {
	column := b.byField[f]
	if column == nil {
		b.fail(fmt.Errorf("the table has no column %q of type %s", f.Name, f.Type))
	}
	return column
}

// grew notes n more values, the last of them in column.
func (b *Builder) grew(column *buffer, n int) {
	b.values += n
	rows := column.len()
	if b.full == nil || b.values < batchValues || b.values != rows*len(b.columns) {
		return
	}
	if !slices.ContainsFunc(b.columns, func(c buffer) bool { return c.len() != rows }) {
		b.full()
	}
}

func (b *Builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Take returns some of the batch's columns and rows.
func (b Batch) Take(columns Schema, rows []int) (Batch, error) {
	taken := NewBuilder(columns)
	for _, f := range columns {
		switch f.Type {
		case FloatType:
			Float(f.Name).take(taken, b, rows)
		case IntType:
			Int(f.Name).take(taken, b, rows)
		case TextType:
			Text(f.Name).take(taken, b, rows)
		}
	}
	return taken.Batch()
}

func (c Column[T]) take(to *Builder, from Batch, rows []int) {
	all, values := c.Of(from), make([]T, len(rows))
	for i, row := range rows {
		values[i] = all[row]
	}
	c.Append(to, values...)
}
