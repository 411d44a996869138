// Package portable holds the generated Go path of the kernels, and the
// operations that it is made of. Each does what its vector instruction does.
package portable

import (
	"math"
	"math/bits"
	"unsafe"
)

// at addresses memory without a bounds check: package lanes has checked the shapes.
func at(base *float64, bytes int) *float64 {
	return (*float64)(unsafe.Add(unsafe.Pointer(base), bytes))
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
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
