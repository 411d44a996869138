package datafile

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// readParquet fills the table from the columns of a Parquet file that are not nested.
func (t *Table) readParquet(data *io.SectionReader) (err error) {
	damaged := func(cause any) error {
		return fmt.Errorf("%s is not a whole Parquet file (%v); write it again", t.path, cause)
	}
	defer func() {
		// The library panics on some kinds of damage.
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(err)
	}
	t.rows = int(file.NumRows())
	if err := t.checkSize(t.rows, len(file.Root().Columns())); err != nil {
		return err
	}
	var text strings.Builder
	for _, source := range file.Root().Columns() {
		if !source.Leaf() || source.Repeated() {
			continue
		}
		c := t.addColumn(source.Name(), span{})
		if source.Type().Kind() != parquet.ByteArray {
			c.marks = func() marks { return point }
		}
		for _, group := range file.RowGroups() {
			if err := c.addChunk(group.ColumnChunks()[source.Index()], &text); err != nil {
				return damaged(err)
			}
		}
		if text.Len() > MaxBytes {
			return bytesError(t.path)
		}
		if len(c.cells) != t.rows {
			return damaged(fmt.Sprintf("column %s has %d of %d rows", quote(c.Name), len(c.cells), t.rows))
		}
	}
	t.text = text.String()
	return nil
}

// addChunk writes the cells to text. It stops early once that is past the limit, or the column has too many rows.
func (c *Column) addChunk(chunk parquet.ColumnChunk, text *strings.Builder) error {
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer reader.Close()
	spell := spelling(chunk.Type())
	values := make([]parquet.Value, 1024)
	for {
		n, err := reader.ReadValues(values)
		for _, v := range values[:n] {
			if text.Len() > MaxBytes || len(c.cells) > c.table.rows {
				return nil
			}
			start := text.Len()
			if !v.IsNull() {
				text.WriteString(spell(v))
			}
			c.cells = append(c.cells, span{uint32(start), uint32(text.Len())})
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// spelling returns the function that writes a value of the type as a cell, without loss.
func spelling(t parquet.Type) func(parquet.Value) string {
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch l := logical.(type) {
	case *format.DecimalType:
		return func(v parquet.Value) string { return fmt.Sprintf("%de%d", unscaled(v), -l.Scale) }
	case *format.DateType, *format.TimeType, *format.TimestampType:
		// A time can name a group, but as a number it would have a unit that nobody chose.
		return func(v parquet.Value) string { return "time " + v.String() }
	case *format.IntType:
		if !l.IsSigned {
			return func(v parquet.Value) string {
				return strconv.FormatUint(v.Uint64()<<(64-l.BitWidth)>>(64-l.BitWidth), 10)
			}
		}
	}
	switch t.Kind() {
	case parquet.Float:
		return func(v parquet.Value) string { return strconv.FormatFloat(float64(v.Float()), 'g', -1, 64) }
	case parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'g', -1, 64) }
	case parquet.Int96, parquet.FixedLenByteArray:
		return func(v parquet.Value) string { return fmt.Sprintf("%#x", v.Bytes()) }
	default:
		return parquet.Value.String
	}
}

// unscaled is a decimal's digits: an integer, or big-endian bytes in two's complement.
func unscaled(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}
