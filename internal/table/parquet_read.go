package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

var parquetTypes = map[parquet.Kind]Type{parquet.Double: FloatType, parquet.Int64: IntType, parquet.ByteArray: TextType}

// A ParquetFile is what a ParquetWriter wrote.
type ParquetFile struct {
	schema *parquet.Schema
	groups []parquet.RowGroup
}

// OpenParquet reads only the file's footer.
func OpenParquet(in io.ReaderAt, size int64) (*ParquetFile, error) {
	file, err := parquet.OpenFile(in, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	return &ParquetFile{file.Schema(), file.RowGroups()}, nil
}

// Bounds gives the least and the greatest value that a column has in a row group.
// Both are null if they are not known.
type Bounds func(column string) (low, high Value)

// A Filter is asked of each row group in turn whether it is worth reading.
type Filter func(Bounds) bool

// Matching keeps the row groups that may hold these values, by column. A null matches anything.
func Matching(values map[string]Value) Filter {
	return func(bounds Bounds) bool {
		for column, v := range values {
			if low, high := bounds(column); v.less(low) || high.less(v) {
				return false
			}
		}
		return true
	}
}

// Narrow drops the row groups that the filter rejects, and reports whether any is left.
func (f *ParquetFile) Narrow(keep Filter) bool {
	f.groups = slices.DeleteFunc(f.groups, func(group parquet.RowGroup) bool {
		return !keep(func(column string) (Value, Value) {
			leaf, ok := f.schema.Lookup(column)
			if !ok {
				return Value{}, Value{}
			}
			low, high, _ := group.ColumnChunks()[leaf.ColumnIndex].(*parquet.FileColumnChunk).Bounds()
			return valueOf(low), valueOf(high)
		})
	})
	return len(f.groups) > 0
}

func valueOf(v parquet.Value) Value {
	switch v.Kind() {
	case parquet.Double:
		return Number(v.Double())
	case parquet.Int64:
		return Number(float64(v.Int64()))
	default:
		return String(string(v.ByteArray()))
	}
}

// Batches reads a row group at a time: the named columns, or all if none is
// named. There is always at least one batch.
func (f *ParquetFile) Batches(columns ...string) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		schema, positions, err := project(f.schema, columns)
		if err != nil {
			yield(Batch{}, err)
			return
		}
		if len(f.groups) == 0 {
			yield(NewBuilder(schema).Batch())
		}
		for _, group := range f.groups {
			batch, err := readGroup(group, schema, positions)
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

// project returns the schema of the named columns and their positions in the file.
func project(file *parquet.Schema, names []string) (schema Schema, positions []int, err error) {
	if len(names) == 0 {
		for _, f := range file.Fields() {
			names = append(names, f.Name())
		}
	}
	for _, name := range names {
		leaf, ok := file.Lookup(name)
		if !ok {
			return nil, nil, fmt.Errorf("the table has no column %q", name)
		}
		t, ok := parquetTypes[leaf.Node.Type().Kind()]
		if !ok {
			return nil, nil, fmt.Errorf("column %q has the unsupported type %s", name, leaf.Node.Type())
		}
		schema, positions = append(schema, Field{name, t}), append(positions, leaf.ColumnIndex)
	}
	return schema, positions, nil
}

func readGroup(group parquet.RowGroup, schema Schema, positions []int) (Batch, error) {
	b := NewBuilder(schema)
	for i, at := range positions {
		if err := b.columns[i].readChunk(group.ColumnChunks()[at]); err != nil {
			return Batch{}, fmt.Errorf("column %q: %w", schema[i].Name, err)
		}
	}
	return b.Batch()
}

func (b *buffer) readChunk(chunk parquet.ColumnChunk) error {
	pages := chunk.Pages()
	defer pages.Close()
	b.grow(int(chunk.NumValues()))
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch data, levels := page.Data(), page.DefinitionLevels(); b.Type {
		case FloatType:
			b.floats = appendDefined(b.floats, data.Double(), levels, math.NaN())
		case IntType:
			b.ints = appendDefined(b.ints, data.Int64(), levels, NullInt)
		case TextType:
			b.texts = appendDefined(b.texts, split(data.ByteArray()), levels, "")
		}
		parquet.Release(page)
	}
}

// appendDefined appends a row for each level: null for 0, and otherwise the next of the values.
func appendDefined[T Scalar](rows, values []T, levels []byte, null T) []T {
	if len(values) == len(levels) {
		return append(rows, values...)
	}
	for _, level := range levels {
		if level == 0 {
			rows = append(rows, null)
		} else {
			rows, values = append(rows, values[0]), values[1:]
		}
	}
	return rows
}
