package datafile

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A parquetColumn is a column of a Parquet file that is not nested.
type parquetColumn struct {
	parquet.Type
	name string
	// leaf is its place in a row group.
	leaf             int
	logical          format.LogicalTypeValue
	optional, isTime bool
}

func flatColumns(file *parquet.File) (columns []parquetColumn) {
	leaves := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(e format.SchemaElement) bool { return !e.Type.Valid })
	times := arrowTimes(file)
	for _, source := range file.Root().Columns() {
		if !source.Leaf() || source.Repeated() {
			continue
		}
		// The library's type covers the older annotations too, but it lacks Float16.
		c := parquetColumn{source.Type(), source.Name(), source.Index(), leaves[source.Index()].LogicalType.Value, source.Optional(), times[source.Name()]}
		if c.logical == nil && c.LogicalType() != nil {
			c.logical = c.LogicalType().Value
		}
		switch c.logical.(type) {
		case *format.DateType, *format.TimeType, *format.TimestampType:
			c.isTime = true
		}
		c.isTime = c.isTime || c.Kind() == parquet.Int96
		columns = append(columns, c)
	}
	return columns
}

// arrowTimes names the columns of durations and periods. Parquet has no such types, so
// Arrow writes plain integers, and tells what they are in a schema of its own.
func arrowTimes(file *parquet.File) map[string]bool {
	text, _ := file.Lookup("ARROW:schema")
	message, _ := base64.StdEncoding.DecodeString(text)
	reader, err := ipc.NewReader(bytes.NewReader(message))
	if err != nil {
		return nil // Other writers leave it out.
	}
	defer reader.Release()
	times := map[string]bool{}
	for _, f := range reader.Schema().Fields() {
		if categories, ok := f.Type.(*arrow.DictionaryType); ok {
			f.Type = categories.ValueType
		}
		extension, _ := f.Metadata.GetValue(ipc.ExtensionTypeKeyName)
		times[f.Name] = f.Type.ID() == arrow.DURATION || extension == "pandas.period"
	}
	return times
}

// isText reports whether the cells are strings, whose numbers are as someone typed them.
func (c parquetColumn) isText() bool {
	_, isDecimal := c.logical.(*format.DecimalType)
	return c.Kind() == parquet.ByteArray && !isDecimal
}

// spell writes a value as a cell, without loss.
func (c parquetColumn) spell(v parquet.Value) string {
	if v.IsNull() {
		return ""
	} else if date, ok := c.date(v); ok {
		return spellDate(date)
	} else if c.isTime {
		// A time can name a group, but as a number it would have a unit that nobody chose.
		return "time " + v.String()
	}
	switch l := c.logical.(type) {
	case *format.DecimalType:
		return fmt.Sprintf("%de%d", unscaled(v), -l.Scale)
	case *format.Float16Type:
		return strconv.FormatFloat(float16(binary.LittleEndian.Uint16(v.ByteArray())), 'g', -1, 64)
	case *format.IntType:
		if !l.IsSigned {
			return strconv.FormatUint(v.Uint64()<<(64-l.BitWidth)>>(64-l.BitWidth), 10)
		}
	}
	switch v.Kind() {
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'g', -1, 64)
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'g', -1, 64)
	case parquet.FixedLenByteArray:
		return fmt.Sprintf("%#x", v.Bytes())
	default:
		return v.String()
	}
}

// date reads a value of a column of dates or timestamps.
func (c parquetColumn) date(v parquet.Value) (date time.Time, ok bool) {
	const secondsPerDay, julianEpoch = 86_400, 2_440_588
	switch l := c.logical.(type) {
	case *format.DateType:
		return time.Unix(int64(v.Int32())*secondsPerDay, 0), true
	case *format.TimestampType:
		perSecond := int64(time.Second / l.Unit.Value.Duration())
		return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)), true
	}
	if v.Kind() != parquet.Int96 {
		return time.Time{}, false
	}
	words := v.Int96()
	return time.Unix((int64(words[2])-julianEpoch)*secondsPerDay, int64(words[1])<<32|int64(words[0])), true
}

// float16 is the number with these bits in IEEE 754's half precision. Arrow's own conversion gets subnormal numbers wrong.
func float16(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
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
