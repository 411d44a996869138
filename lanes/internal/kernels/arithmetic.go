package kernels

import "math"

// Add sets dst = x + y.
func Add(dst *Lane, x, y Lane) { *dst = x + y }

// Sub sets dst = x - y.
func Sub(dst *Lane, x, y Lane) { *dst = x - y }

// Mul sets dst = x·y.
func Mul(dst *Lane, x, y Lane) { *dst = x * y }

// Div sets dst = x/y.
func Div(dst *Lane, x, y Lane) { *dst = x / y }

// Sqrt sets dst = √x.
func Sqrt(dst *Lane, x Lane) { *dst = math.Sqrt(x) }

// Affine sets dst = slope·x + intercept.
func Affine(dst *Lane, x Lane, slope, intercept float64) { *dst = math.FMA(slope, x, intercept) }

// Accumulate adds x - origin to sum, and its square to squares.
func Accumulate(sum, squares *Lane, x, origin Lane) {
	deviation := x - origin
	*sum += deviation
	*squares = math.FMA(deviation, deviation, *squares)
}

// Tally counts the rows of x that hold value.
//
//lanes:private
func Tally(count *Lane, x []Lane, value float64) {
	sum := 0.0
	for _, v := range x {
		sum += indicator(v == value)
	}
	*count = sum
}

func indicator(condition bool) float64 { return pick(condition, 1.0, 0.0) }
