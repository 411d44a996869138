package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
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
	arrays := make([]arrow.Array, len(positions))
	for i, at := range positions {
		var err error
		if arrays[i], err = readChunk(schema[i], group.ColumnChunks()[at]); err != nil {
			return Batch{}, fmt.Errorf("column %q: %w", schema[i].Name, err)
		}
		if rows := int64(arrays[i].Len()); rows != group.NumRows() {
			return Batch{}, fmt.Errorf("column %q has %d of %d rows", schema[i].Name, rows, group.NumRows())
		}
	}
	return Batch{schema, array.NewRecord(schema.arrow(), arrays, group.NumRows())}, nil
}

// mostReserved bounds the bytes of text that are set aside on a guess.
const mostReserved = 1 << 24

func readChunk(f Field, chunk parquet.ColumnChunk) (arrow.Array, error) {
	pages := chunk.Pages()
	defer pages.Close()
	numbers, texts := buffer{Field: f}, packedTexts{}
	if f.Type == TextType {
		texts.offsets = make([]int32, 1, chunk.NumValues()+1)
	} else {
		numbers.grow(int(chunk.NumValues()))
	}
	for {
		page, err := pages.ReadPage()
		switch {
		case errors.Is(err, io.EOF) && f.Type == TextType:
			return texts.array(), nil
		case errors.Is(err, io.EOF):
			return numbers.array(), nil
		case err != nil:
			return nil, err
		}
		switch data, levels := page.Data(), page.DefinitionLevels(); f.Type {
		case FloatType:
			numbers.floats = appendDefined(numbers.floats, data.Double(), levels, math.NaN())
		case IntType:
			numbers.ints = appendDefined(numbers.ints, data.Int64(), levels, NullInt)
		case TextType:
			bytes, offsets := data.ByteArray()
			if texts.data == nil {
				// The other pages are likely to be like the first.
				texts.data = make([]byte, 0, min((len(bytes)/max(len(levels), 1)+1)*int(chunk.NumValues()), mostReserved))
			}
			texts.addPage(bytes, offsets, levels)
		}
		parquet.Release(page)
	}
}

// addPage adds a text for each level, as [appendDefined] does.
func (t *packedTexts) addPage(data []byte, offsets []uint32, levels []byte) {
	end, shift := int32(len(t.data)), int32(len(t.data))
	if len(offsets) > 0 {
		t.data, shift = append(t.data, data[offsets[0]:offsets[len(offsets)-1]]...), shift-int32(offsets[0])
	}
	for _, level := range levels {
		if level != 0 {
			offsets = offsets[1:]
			end = int32(offsets[0]) + shift
		}
		t.offsets = append(t.offsets, end)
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
