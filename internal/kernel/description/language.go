// Package description describes each kernel of packages lanes and kernel once, as Go for a
// single lane. The program never runs these functions: lanes/generator compiles
// them to every path, and a test holds each path to them, bit for bit.
//
// An exported function with no results is a kernel. Its parameters are:
//
//	Lane, *Lane    a lanes.Vec that it reads, or also writes
//	[]Lane         a *lanes.Mat: this lane's column
//	float64, int   one number for all lanes
//	[]float64      a table that all lanes read
//	[]int          such a table of indexes
//
// A kernel states the length of its slices with [need]; nothing else checks an
// index. What it leaves in a parameter named scratch may differ between paths.
//
// A kernel's wrapper goes to the internal package kernel. Those of a file that starts
// with the directive //lanes:public go to package lanes, for users too. The directive
// //lanes:private, on one kernel, puts its wrapper in package lanes, unexported.
//
// Its body has float64, uint64 and bool values, which may differ between lanes,
// and ints, which may not and are never negative when divided (by a power of 2).
// It may use arithmetic, comparisons of floats, shifts by constants, slicing,
// math.FMA, Sqrt, Floor, Abs, Inf, NaN, Float64bits and Float64frombits,
// bits.RotateLeft64, and the functions of this package, which are inlined and
// return only at their end. Nothing is fused but math.FMA. Loops count upwards
// over ints. An if either compares two ints or tests a bool; then it has no else,
// and becomes masked assignments, skipped when no lane of a vector takes a long branch.
//
// A kernel that calls others is one call and one pass over the lanes. A single
// replicate pays about as much for a call as for an exp, so compose small kernels.
//
// A function literal is inlined too, and may not assign what it captures.
//
// The bits of a NaN differ between processors, so no result may depend on them.
package description

import (
	"math"
	"slices"
)

// A Lane is a number of which each lane has its own.
type Lane = float64

// A Misshapen is the panic of a description whose slice has the wrong length.
type Misshapen struct {
	Slice []float64
	Need  int
}

// need makes a kernel panic unless its parameter has length n.
func need(parameter []float64, n int) {
	if len(parameter) != n {
		panic(Misshapen{parameter, n})
	}
}

// often asks for a version of the kernel for each of these values of size, which is
// an int parameter or a parameter's length. Its short loops are written out. The
// bits are the same, and the code grows with the product of all such lists.
func often(size int, values ...int) { _, _ = size, values }

// others, as the last value of an [often], keeps the other lists' versions for any other size.
const others = -1

// oftenSmall asks for versions in the dimensions where loops cost as much as arithmetic.
func oftenSmall(d int) { often(d, 1, 2, 3, 4, 5, 6) }

// some marks an if whose body changes nothing in the lanes where condition is
// false. Vectors then need no masks: they run it in all lanes, or skip it.
func some(condition bool) bool { return condition }

// pick chooses between two values that are already computed.
func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// held is a constant that a tight loop should keep in a register, not load in each round.
func held(constant float64) float64 { return constant }

// GroupSize is the number of adjacent lanes that can see each other's values.
const GroupSize = 4

// Exchange is how the test, which runs a group's descriptions in step, passes values round it.
var Exchange func(x float64, by int) float64

// neighbour is the x of the lane that lies a constant number of places further
// round the group. A kernel that calls it takes whole groups, and branches only on ints.
func neighbour(x float64, by int) float64 { return Exchange(x, by) }

// lesser is the smaller number, or y if either is NaN.
func lesser(x, y float64) float64 { return pick(x < y, x, y) }

// greater is the larger number, or y if either is NaN.
func greater(x, y float64) float64 { return pick(x > y, x, y) }

// polynomial is c[0] + c[1]·x + c[2]·x² + ..., by Horner's rule.
func polynomial(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for _, coefficient := range slices.Backward(c[:len(c)-1]) {
		sum = math.FMA(sum, x, coefficient)
	}
	return sum
}
