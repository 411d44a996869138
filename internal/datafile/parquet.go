package datafile

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// startParquet finds the columns of a Parquet file that are not nested.
func (t *Table) startParquet(data *io.SectionReader) error {
	t.scan = t.scanParquet
	return t.inParquet(data, func(file *parquet.File) error {
		sources, rows := file.Root().Columns(), int(file.NumRows())
		if err := t.checkSize(rows, len(sources)); err != nil {
			return err
		}
		for _, source := range sources {
			if rows > 0 && source.Leaf() && !source.Repeated() {
				if c := t.addColumn(cell{text: source.Name()}, source.Index(), rows); source.Type().Kind() != parquet.ByteArray {
					c.marks = point
				}
			}
		}
		return nil
	})
}

func (t *Table) inParquet(data *io.SectionReader, use func(*parquet.File) error) (err error) {
	defer func() {
		// The library panics on some kinds of damage.
		if cause := recover(); cause != nil {
			err = t.damaged(cause)
		}
	}()
	file, err := parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return t.damaged(err)
	}
	return use(file)
}

func (t *Table) damaged(cause any) error {
	return fmt.Errorf("%s is not a whole Parquet file (%v); write it again", t.path, cause)
}

func (t *Table) scanParquet(data *io.SectionReader, columns []*Column, use func(*Column, cell)) error {
	return t.inParquet(data, func(file *parquet.File) error {
		bytes := 0
		for _, c := range columns {
			var rows int64
			for text, err := range texts(file, c.index) {
				if err != nil {
					return t.damaged(err)
				} else if bytes += len(text); bytes > MaxBytes {
					return bytesError(t.path)
				} else if rows++; rows > file.NumRows() {
					break
				}
				use(c, cell{text: text})
			}
			if rows != file.NumRows() {
				return t.damaged(fmt.Sprintf("column %s does not have its %d rows", quote(c.Name), file.NumRows()))
			}
		}
		return nil
	})
}

// texts yields the cells of a column. A null is empty.
func texts(file *parquet.File, column int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		chunk := parquet.MultiRowGroup(file.RowGroups()...).ColumnChunks()[column]
		reader, spell := parquet.NewColumnChunkValueReader(chunk), spelling(chunk.Type())
		defer reader.Close()
		for values := make([]parquet.Value, 1024); ; {
			n, err := reader.ReadValues(values)
			for _, v := range values[:n] {
				text := ""
				if !v.IsNull() {
					text = spell(v)
				}
				if !yield(text, nil) {
					return
				}
			}
			if errors.Is(err, io.EOF) || err != nil && !yield("", err) {
				return
			}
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
