package setting

import (
	"fmt"
	"slices"
)

// A Vector is a vector as a user writes it, before its dimension is known.
// The zero Vector is one that was left out.
type Vector struct {
	Values []float64 `json:"values,omitempty"`
	// Rest, if set, is the value of every coordinate after Values.
	Rest *float64 `json:"rest,omitempty"`
}

// List is the vector with exactly these coordinates.
func List(values ...float64) Vector { return Vector{Values: append([]float64{}, values...)} }

// Fill is the vector with x in every coordinate.
func Fill(x float64) Vector { return Vector{Rest: &x} }

// Pad is the vector that starts with values and goes on with zeros.
func Pad(values ...float64) Vector { return Vector{Values: values, Rest: new(0.0)} }

// Given reports whether the vector was written at all.
func (v Vector) Given() bool { return v.Values != nil || v.Rest != nil }

// Resolve returns the vector's coordinates in d dimensions.
func (v Vector) Resolve(d int) ([]float64, error) {
	switch n := len(v.Values); {
	case n == d:
		return slices.Clone(v.Values), nil
	case n > d:
		return nil, fmt.Errorf("has length %d, but the dimension is %d; give one number for each coordinate", n, d)
	case v.Rest == nil:
		return nil, fmt.Errorf("has length %d, but the dimension is %d; give one number for each coordinate, one for all, or pad([...]) to fill up with zeros", n, d)
	default:
		return slices.Concat(v.Values, slices.Repeat([]float64{*v.Rest}, d-n)), nil
	}
}
