package lanes

import (
	"slices"

	"github.com/roadrunner/roadrunner/state"
)

// A Vec holds one number for each lane. A yes or no is 1 or 0, and the index of
// a region or a component is a whole number from 0.
type Vec []float64

// NewVec returns width lanes that all hold x.
func NewVec(width int, x float64) Vec {
	v := Vec(aligned(width))
	v.Fill(x)
	return v
}

// Fill puts x in every lane.
func (v Vec) Fill(x float64) {
	for i := range v {
		v[i] = x
	}
}

// Code implements [state.Value].
func (v Vec) Code(c *state.Coder) { c.Array(v) }

// Fold reads v as rows of the given width, which must divide its length. It shares v's memory.
func (v Vec) Fold(width int) *Mat { return &Mat{v, len(v) / width, width} }

// A Mat holds a column of numbers for each lane, such as a point. It is stored
// row by row, so that one coordinate of all lanes is a [Vec].
type Mat struct {
	data        []float64
	rows, width int
}

// NewMat returns zeros.
func NewMat(rows, width int) *Mat { return &Mat{aligned(rows * width), rows, width} }

// Repeat returns width lanes that all hold column.
func Repeat(column []float64, width int) *Mat {
	m := NewMat(len(column), width)
	for i, x := range column {
		m.Row(i).Fill(x)
	}
	return m
}

// Rows is the length of each lane's column.
func (m *Mat) Rows() int { return m.rows }

// Width is the number of lanes.
func (m *Mat) Width() int { return m.width }

// Row returns row i of all lanes. It shares m's memory.
func (m *Mat) Row(i int) Vec { return m.data[i*m.width : (i+1)*m.width] }

// Slice returns the rows from first up to, but without, end. It shares m's memory.
func (m *Mat) Slice(first, end int) *Mat {
	return &Mat{m.data[first*m.width : end*m.width], end - first, m.width}
}

// Flat returns all of m's numbers as one Vec, for the kernels that treat every
// number alike. It shares m's memory.
func (m *Mat) Flat() Vec { return m.data }

// Column appends one lane's column to dst.
func (m *Mat) Column(dst []float64, lane int) []float64 {
	dst = slices.Grow(dst, m.rows)
	for i := range m.rows {
		dst = append(dst, m.data[i*m.width+lane])
	}
	return dst
}

// SetColumn replaces one lane's column.
func (m *Mat) SetColumn(lane int, column []float64) {
	for i, x := range column[:m.rows] {
		m.data[i*m.width+lane] = x
	}
}

// Clone returns a copy of m.
func (m *Mat) Clone() *Mat {
	c := NewMat(m.rows, m.width)
	copy(c.data, m.data)
	return c
}

// Code implements [state.Value].
func (m *Mat) Code(c *state.Coder) { c.Array(m.data) }

// cacheLine is the number of float64s in a cache line, and in the widest vector.
const cacheLine = 8

// aligned returns n zeros. Go's allocator starts an object whose size is a
// multiple of a cache line on a cache line, so no vector load straddles two.
func aligned(n int) []float64 {
	return make([]float64, n, (n+cacheLine-1)/cacheLine*cacheLine)
}
