// Package linalg holds the few operations on vectors and matrices that the search for
// modes, the reparameterisation and the metric share. They are written out because gonum's
// round differently on different processors.
package linalg

import (
	"math"
	"slices"
)

// A Matrix is a list of its columns.
type Matrix = [][]float64

// Identity returns the d×d identity matrix.
func Identity(d int) Matrix {
	m := make(Matrix, d)
	for j := range m {
		m[j] = make([]float64, d)
		m[j][j] = 1
	}
	return m
}

// Clone returns a copy of m that shares no memory with it.
func Clone(m Matrix) Matrix {
	c := make(Matrix, len(m))
	for j, column := range m {
		c[j] = slices.Clone(column)
	}
	return c
}

// Row returns a copy of row i of m.
func Row(m Matrix, i int) (row []float64) {
	for _, column := range m {
		row = append(row, column[i])
	}
	return row
}

// AddScaled adds t·v to x.
func AddScaled(x []float64, t float64, v []float64) {
	for i := range x {
		x[i] = math.FMA(t, v[i], x[i])
	}
}

// Step returns x + t·v.
func Step(x []float64, t float64, v []float64) []float64 {
	y := slices.Clone(x)
	AddScaled(y, t, v)
	return y
}

// Difference returns x - y.
func Difference(x, y []float64) []float64 { return Step(x, -1, y) }

// Scale multiplies x by t.
func Scale(x []float64, t float64) {
	for i := range x {
		x[i] *= t
	}
}
