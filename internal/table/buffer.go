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

// array returns the values as an Arrow array that shares the buffer's memory.
func (b *buffer) array() arrow.Array {
	n := b.len()
	valid := make([]byte, bitutil.BytesForBits(int64(n)))
	memory.Set(valid, 0xff)
	nulls := 0
	null := func(row int) {
		bitutil.ClearBit(valid, row)
		nulls++
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid)}
	switch b.Type {
	case FloatType:
		for row, v := range b.floats {
			if math.IsNaN(v) {
				// Processors make NaNs with different bits.
				b.floats[row] = math.NaN()
				null(row)
			}
		}
		buffers = append(buffers, memory.NewBufferBytes(arrow.Float64Traits.CastToBytes(b.floats)))
	case IntType:
		for row, v := range b.ints {
			if v == NullInt {
				null(row)
			}
		}
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int64Traits.CastToBytes(b.ints)))
	case TextType:
		offsets := make([]int32, n+1)
		for row, v := range b.texts {
			offsets[row+1] = offsets[row] + int32(len(v))
			if v == "" {
				null(row)
			}
		}
		data := make([]byte, 0, offsets[n])
		for _, v := range b.texts {
			data = append(data, v...)
		}
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(offsets)), memory.NewBufferBytes(data))
	}
	return array.MakeFromData(array.NewData(arrowTypes[b.Type], n, buffers, nil, nulls, 0))
}

// appendRepeated appends n copies of unit, twice as many at each step.
func appendRepeated[T any](to, unit []T, n int) []T {
	start, end := len(to), len(to)+n*len(unit)
	for to = append(to, unit...); len(to) < end; {
		to = append(to, to[start:][:min(len(to)-start, end-len(to))]...)
	}
	return to[:end]
}
