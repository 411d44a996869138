package table

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/parquet-go/parquet-go"
)

var parquetTypes = map[parquet.Kind]Type{parquet.Double: FloatType, parquet.Int64: IntType, parquet.ByteArray: TextType}

// ParquetBatches reads what a ParquetWriter wrote, a row group at a time: the
// named columns, or all if none is named. There is always at least one batch.
func ParquetBatches(in io.ReaderAt, size int64, columns ...string) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		file, err := parquet.OpenFile(in, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			yield(Batch{}, err)
			return
		}
		schema, positions, err := project(file.Schema(), columns)
		if err != nil {
			yield(Batch{}, err)
			return
		}
		if len(file.RowGroups()) == 0 {
			yield(NewBuilder(schema).Batch())
		}
		for _, group := range file.RowGroups() {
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
