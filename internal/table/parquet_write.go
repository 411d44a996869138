package table

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
)

const (
	// chunkRows is how many values go to a column writer at once: they stay in the first-level cache.
	chunkRows = 1024
	// pageRows keeps most pages within one zstd block, which spares the encoder megabytes of history.
	pageRows = 8 * chunkRows
	// groupValues bounds a row group, which is held in memory, to about 16 MB.
	groupValues = 1 << 21
)

// A ParquetWriter streams rows to a Parquet file, with key columns in front.
// Pages and row groups end at fixed row numbers, so the file's bytes depend
// on the rows alone and not on how they were cut into batches.
type ParquetWriter struct {
	keys, columns Schema
	// positions counts the keys too.
	positions map[string]int
	file      *parquet.GenericWriter[any]
	pages     []pageBuffer
	rows      int
	groupRows int
	marks     []parquet.Value
}

// NewParquetWriter starts a file whose schema is keys followed by columns.
func NewParquetWriter(out io.Writer, keys, columns Schema) *ParquetWriter {
	root := orderedGroup{parquet.Group{}, map[string]int{}}
	pages := make([]pageBuffer, len(keys)+len(columns))
	for i, f := range slices.Concat(keys, columns) {
		root.Group[f.Name], root.positions[f.Name] = parquet.Optional(parquetNode(f.Type, i < len(keys), &pages[i])), i
	}
	file := parquet.NewGenericWriter[any](out, parquet.NewSchema("table", root),
		parquet.PageBufferSize(math.MaxInt32),
		parquet.DataPageStatistics(false),
		parquet.DataPageVersion(1), // fastparquet fails on nulls in pages of version 2.
		parquet.CreatedBy("roadrunner", "1", "1"))
	return &ParquetWriter{
		keys: keys, columns: columns, positions: root.positions, file: file, pages: pages,
		groupRows: max(1, groupValues/len(root.Group)/chunkRows) * chunkRows,
		marks:     make([]parquet.Value, chunkRows),
	}
}

var (
	compression = &zstd.Codec{Level: zstd.SpeedFastest}
	leafTypes   = map[Type]parquet.Type{FloatType: parquet.DoubleType, IntType: parquet.Int(64).Type(), TextType: parquet.String().Type()}
)

// parquetNode compresses the columns that repeat themselves; measured doubles would gain
// little. It uses neither dictionaries nor Snappy, because the libraries write those
// differently on different processors. Nor does it use deltas: fastparquet refuses
// those of texts, and silently misreads those of integers from 29 bits on.
func parquetNode(t Type, key bool, page *pageBuffer) parquet.Node {
	leaf := parquet.Encoded(parquet.Leaf(pagedType{leafTypes[t], page}), &parquet.Plain)
	if t == FloatType && !key {
		return leaf
	}
	return parquet.Compressed(leaf, compression)
}

// An orderedGroup keeps its schema's order, where a parquet.Group sorts by name.
type orderedGroup struct {
	parquet.Group
	positions map[string]int
}

func (g orderedGroup) Fields() []parquet.Field {
	fields := make([]parquet.Field, len(g.Group))
	for _, f := range g.Group.Fields() {
		fields[g.positions[f.Name()]] = f
	}
	return fields
}

// Write adds the rows of b, all with the same key. Columns that b lacks are null.
func (w *ParquetWriter) Write(key []Value, b Batch) error {
	if len(key) != len(w.keys) {
		return fmt.Errorf("a key of %d values does not fit %d key columns", len(key), len(w.keys))
	}
	for i, v := range key {
		if t := w.keys[i].Type; (v.Number != nil && t != FloatType) || (v.Text != "" && t != TextType) {
			return fmt.Errorf("key column %q takes values of type %s", w.keys[i].Name, t)
		}
	}
	arrays := make([]arrow.Array, len(w.columns))
	for i, f := range b.schema {
		position, known := w.positions[f.Name]
		at := position - len(w.keys)
		if !known || at < 0 || w.columns[at] != f {
			return fmt.Errorf("the table has no column %q of type %s", f.Name, f.Type)
		}
		arrays[at] = b.record.Column(i)
	}
	for from := 0; from < b.Len(); {
		n := min(b.Len()-from, chunkRows-w.rows%chunkRows)
		if err := w.writeChunk(key, arrays, from, n); err != nil {
			return err
		}
		from += n
	}
	return nil
}

func (w *ParquetWriter) writeChunk(key []Value, arrays []arrow.Array, from, n int) error {
	w.rows += n
	for i, column := range w.file.ColumnWriters() {
		var marks []parquet.Value
		if i < len(key) {
			marks = w.pages[i].repeat(key[i], n)
		} else {
			marks = w.pages[i].add(arrays[i-len(key)], from, w.marks[:n])
		}
		if _, err := column.WriteRowValues(marks); err != nil {
			return err
		}
		if w.rows%w.groupRows%pageRows == 0 {
			if err := column.Flush(); err != nil {
				return err
			}
		}
	}
	if w.rows%w.groupRows == 0 {
		return w.file.Flush()
	}
	return nil
}

// Rows returns the number of rows written so far.
func (w *ParquetWriter) Rows() int { return w.rows }

// Close ends the file. It does not close the underlying writer.
func (w *ParquetWriter) Close() error { return w.file.Close() }
