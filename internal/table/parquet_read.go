package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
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

// A Match asks for the rows that have these values, by column. A null matches anything.
type Match map[string]Value

// Narrow drops the row groups whose bounds rule out a match, and reports whether any is left.
func (f *ParquetFile) Narrow(match Match) bool {
	for name, value := range match {
		if leaf, ok := f.schema.Lookup(name); ok && value != (Value{}) {
			f.groups = slices.DeleteFunc(f.groups, func(g parquet.RowGroup) bool { return value.outside(g.ColumnChunks()[leaf.ColumnIndex]) })
		}
	}
	return len(f.groups) > 0
}

func (v Value) outside(chunk parquet.ColumnChunk) bool {
	low, high, known := chunk.(*parquet.FileColumnChunk).Bounds()
	switch {
	case !known:
		return false
	case v.Number == nil:
		return v.Text < string(low.ByteArray()) || v.Text > string(high.ByteArray())
	case low.Kind() == parquet.Int64:
		return *v.Number < float64(low.Int64()) || *v.Number > float64(high.Int64())
	default:
		return *v.Number < low.Double() || *v.Number > high.Double()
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
	values := make([]parquet.Value, chunkRows)
	for i, at := range positions {
		if err := b.columns[i].readChunk(group.ColumnChunks()[at], values); err != nil {
			return Batch{}, fmt.Errorf("column %q: %w", schema[i].Name, err)
		}
	}
	return b.Batch()
}

func (b *buffer) readChunk(chunk parquet.ColumnChunk, values []parquet.Value) (err error) {
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer func() { err = errors.Join(err, reader.Close()) }()
	for {
		n, err := reader.ReadValues(values)
		for _, v := range values[:n] {
			b.addParquet(v)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (b *buffer) addParquet(v parquet.Value) {
	switch last := len(b.texts) - 1; {
	case v.IsNull():
		b.addNull()
	case b.Type == FloatType:
		b.floats = append(b.floats, v.Double())
	case b.Type == IntType:
		b.ints = append(b.ints, v.Int64())
	case last >= 0 && b.texts[last] == string(v.ByteArray()):
		b.texts = append(b.texts, b.texts[last]) // Runs of one text share its memory.
	default:
		b.texts = append(b.texts, string(v.ByteArray()))
	}
}
