package table

import (
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/bitutil"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// A buffer gathers one column's values in the slice of its type.
type buffer struct {
	Field
	floats []float64
	ints   []int64
	texts  []string
}

func slot[T Scalar](b *buffer) *[]T {
	if values, ok := any(&b.floats).(*[]T); ok {
		return values
	}
	if values, ok := any(&b.ints).(*[]T); ok {
		return values
	}
	values, _ := any(&b.texts).(*[]T)
	return values
}

func (b *buffer) len() int { return len(b.floats) + len(b.ints) + len(b.texts) }

func (b *buffer) reset() { b.floats, b.ints, b.texts = b.floats[:0], b.ints[:0], b.texts[:0] }

// grow makes room for n more values.
func (b *buffer) grow(n int) {
	switch b.Type {
	case FloatType:
		b.floats = slices.Grow(b.floats, n)
	case IntType:
		b.ints = slices.Grow(b.ints, n)
	case TextType:
		b.texts = slices.Grow(b.texts, n)
	}
}

// add appends one value, and reports whether it suits the column's type.
func (b *buffer) add(value any) bool {
	switch v := value.(type) {
	case float64:
		b.floats = append(b.floats, v)
		return b.Type == FloatType
	case int:
		b.ints = append(b.ints, int64(v))
		return b.Type == IntType
	case int64:
		b.ints = append(b.ints, v)
		return b.Type == IntType
	case string:
		b.texts = append(b.texts, v)
		return b.Type == TextType
	case nil:
		b.addNull()
		return true
	}
	return false
}

func (b *buffer) addNull() {
	switch b.Type {
	case FloatType:
		b.floats = append(b.floats, math.NaN())
	case IntType:
		b.ints = append(b.ints, NullInt)
	case TextType:
		b.texts = append(b.texts, "")
	}
}

// array returns the values as an Arrow array, which shares the memory of numbers.
func (b *buffer) array() arrow.Array {
	valid := newValidity(b.len())
	switch b.Type {
	case FloatType:
		for row, v := range b.floats {
			if math.IsNaN(v) {
				// Processors make NaNs with different bits.
				b.floats[row] = math.NaN()
				valid.clear(row)
			}
		}
		return valid.array(b.Type, arrow.Float64Traits.CastToBytes(b.floats))
	case IntType:
		for row, v := range b.ints {
			if v == NullInt {
				valid.clear(row)
			}
		}
		return valid.array(b.Type, arrow.Int64Traits.CastToBytes(b.ints))
	}
	texts := packedTexts{offsets: make([]int32, len(b.texts)+1)}
	for row, v := range b.texts {
		texts.offsets[row+1] = texts.offsets[row] + int32(len(v))
	}
	texts.data = make([]byte, 0, texts.offsets[len(b.texts)])
	for _, v := range b.texts {
		texts.data = append(texts.data, v...)
	}
	return texts.array()
}

// packedTexts lie end to end in data. The offsets begin with 0.
type packedTexts struct {
	data    []byte
	offsets []int32
}

func (t packedTexts) array() arrow.Array {
	valid := newValidity(len(t.offsets) - 1)
	for row, end := range t.offsets[1:] {
		if end == t.offsets[row] {
			valid.clear(row)
		}
	}
	return valid.array(TextType, arrow.Int32Traits.CastToBytes(t.offsets), t.data)
}

// A validity has a bit for each row, which is set unless the row is null.
type validity struct {
	bits        []byte
	rows, nulls int
}

func newValidity(rows int) validity {
	v := validity{bits: make([]byte, bitutil.BytesForBits(int64(rows))), rows: rows}
	memory.Set(v.bits, 0xff)
	return v
}

func (v *validity) clear(row int) {
	bitutil.ClearBit(v.bits, row)
	v.nulls++
}

func (v *validity) array(t Type, contents ...[]byte) arrow.Array {
	buffers := []*memory.Buffer{memory.NewBufferBytes(v.bits)}
	for _, content := range contents {
		buffers = append(buffers, memory.NewBufferBytes(content))
	}
	return array.MakeFromData(array.NewData(arrowTypes[t], v.rows, buffers, nil, v.nulls, 0))
}

// appendRepeated appends n copies of unit, twice as many at each step.
func appendRepeated[T any](to, unit []T, n int) []T {
	start, end := len(to), len(to)+n*len(unit)
	for to = append(to, unit...); len(to) < end; {
		to = append(to, to[start:][:min(len(to)-start, end-len(to))]...)
	}
	return to[:end]
}
