// Package portable holds the generated Go path of the kernels, and the
// operations that it is made of. Each does what its vector instruction does.
package portable

import (
	"math"
	"math/bits"
	"unsafe"
)

// at addresses memory without a bounds check: the wrapper has checked the shapes.
func at[T float64 | int](base *T, bytes int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), bytes))
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// pickFloat chooses between words, for which the compiler has a conditional move.
// A branch on a random condition would often be mispredicted.
func pickFloat(condition bool, yes, no float64) float64 {
	chosen, other := math.Float64bits(no), math.Float64bits(yes)
	if condition {
		chosen = other
	}
	return math.Float64frombits(chosen)
}

func lesser(x, y float64) float64        { return pick(x < y, x, y) }
func greater(x, y float64) float64       { return pick(x > y, x, y) }
func both(a, b bool) bool                { return a && b }
func either(a, b bool) bool              { return a || b }
func fma(x, y, z float64) float64        { return math.FMA(x, y, z) }
func sqrt(x float64) float64             { return math.Sqrt(x) }
func floor(x float64) float64            { return math.Floor(x) }
func abs(x float64) float64              { return math.Abs(x) }
func toBits(x float64) uint64            { return math.Float64bits(x) }
func fromBits(w uint64) float64          { return math.Float64frombits(w) }
func rotateLeft(w uint64, by int) uint64 { return bits.RotateLeft64(w, by) }
