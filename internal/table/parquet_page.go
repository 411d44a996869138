package table

import (
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// A pageBuffer gathers one page of a column from whole slices. The library's
// column writers take only parquet.Values, which cost far more to make than to
// encode. So they are given this buffer, and marks that say which rows are null.
// That halves the CPU time of the benchmark draws.
type pageBuffer struct {
	parquet.ColumnBuffer

	floats []float64
	ints   []int64
	// Text i is texts[offsets[i]:offsets[i+1]]; low and high are the first and last in order.
	texts     []byte
	offsets   []uint32
	low, high []byte
}

// A pagedType has its column written through a pageBuffer.
type pagedType struct {
	parquet.Type
	buffer *pageBuffer
}

// NewColumnBuffer implements parquet.Type.
func (t pagedType) NewColumnBuffer(column, _ int) parquet.ColumnBuffer {
	t.buffer.ColumnBuffer = t.Type.NewColumnBuffer(column, 0)
	return t.buffer
}

// The marks of rows that all have a value, and of rows that are all null.
var (
	present = slices.Repeat([]parquet.Value{parquet.Value{}.Level(0, 1, 0)}, chunkRows)
	absent  = make([]parquet.Value, chunkRows)
)

// repeat adds a key's value to n rows, and returns their marks.
func (p *pageBuffer) repeat(v Value, n int) []parquet.Value {
	switch {
	case v.Number != nil:
		p.floats = appendRepeated(p.floats, []float64{*v.Number}, n)
	case v.Text != "":
		p.addText(v.Text, n)
	default:
		return absent[:n]
	}
	return present[:n]
}

// add takes a row of a for each of the spare marks, from the row first on, and
// returns their marks. A nil array is null throughout.
func (p *pageBuffer) add(a arrow.Array, first int, spare []parquet.Value) []parquet.Value {
	switch {
	case a == nil:
		return absent[:len(spare)]
	case a.NullN() == 0:
		p.addValues(a, first, first+len(spare))
		return present[:len(spare)]
	}
	for i := range spare {
		if spare[i] = absent[0]; a.IsValid(first + i) {
			spare[i] = present[0]
			p.addValues(a, first+i, first+i+1)
		}
	}
	return spare
}

func (p *pageBuffer) addValues(a arrow.Array, first, end int) {
	switch a := a.(type) {
	case *array.Float64:
		p.floats = append(p.floats, a.Float64Values()[first:end]...)
	case *array.Int64:
		p.ints = append(p.ints, a.Int64Values()[first:end]...)
	case *array.String:
		for row := first; row < end; row++ {
			p.addText(a.Value(row), 1)
		}
	}
}

func (p *pageBuffer) addText(text string, n int) {
	start := len(p.texts)
	p.texts = appendRepeated(p.texts, []byte(text), n)
	switch added := p.texts[start:][:len(text)]; {
	case start == 0:
		p.offsets, p.low, p.high = append(p.offsets[:0], 0), added, added
	case text < string(p.low):
		p.low = added
	case text > string(p.high):
		p.high = added
	}
	offsets := p.offsets
	for i := range n {
		offsets = append(offsets, uint32(start+(i+1)*len(text)))
	}
	p.offsets = offsets
}

// WriteValues ignores the marks, whose values the buffer already has.
func (p *pageBuffer) WriteValues(marks []parquet.Value) (int, error) { return len(marks), nil }

// Page implements parquet.ColumnBuffer.
func (p *pageBuffer) Page() parquet.Page {
	switch t := p.Type(); {
	case len(p.floats) > 0:
		return t.NewPage(p.Column(), len(p.floats), encoding.DoubleValues(p.floats))
	case len(p.ints) > 0:
		return t.NewPage(p.Column(), len(p.ints), encoding.Int64Values(p.ints))
	case len(p.texts) > 0:
		return textPage{t.NewPage(p.Column(), len(p.offsets)-1, encoding.ByteArrayValues(p.texts, p.offsets)), p.low, p.high}
	default:
		return p.ColumnBuffer.Page()
	}
}

// Reset implements parquet.ColumnBuffer.
func (p *pageBuffer) Reset() { p.floats, p.ints, p.texts = p.floats[:0], p.ints[:0], p.texts[:0] }

// A textPage knows its bounds, which spares a comparison for each row of a key.
type textPage struct {
	parquet.Page
	low, high []byte
}

// Bounds implements parquet.Page.
func (p textPage) Bounds() (low, high parquet.Value, ok bool) {
	return parquet.ByteArrayValue(p.low), parquet.ByteArrayValue(p.high), true
}
