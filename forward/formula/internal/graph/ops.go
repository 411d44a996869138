package graph

import "github.com/roadrunner/roadrunner/lanes"

// An Op is a function that a kernel applies to each number alike.
type Op struct {
	// Arity is the number of arguments.
	Arity int
	// bind returns a call of the kernel on whatever the pointers then point at.
	bind   func(dst *lanes.Vec, args []*lanes.Vec) func()
	bounds func(args ...*Node) Interval
}

// The elementwise functions, each as its kernel in package lanes defines it.
var (
	Abs       = unary(lanes.Abs, nonNegative)
	Atan      = unary(lanes.Atan, Reals)
	Cos       = unary(lanes.Cos, Reals)
	Exp       = unary(lanes.Exp, nonNegative)
	Expm1     = unary(lanes.Expm1, Reals)
	Floor     = unary(lanes.Floor, Reals)
	Lgamma    = unary(lanes.Lgamma, Reals)
	Log       = unary(lanes.Log, Reals)
	Log1p     = unary(lanes.Log1p, Reals)
	LogPhi    = unary(lanes.LogPhi, Reals)
	Sin       = unary(lanes.Sin, Reals)
	Sqrt      = unary(lanes.Sqrt, nonNegative)
	AtMost    = binary(lanes.AtMost, always(unit))
	Equal     = binary(lanes.Equal, always(unit))
	LogAddExp = binary(lanes.LogAddExp, always(Reals))
	LogRising = binary(lanes.LogRising, always(Reals))
	Max       = binary(lanes.Max, hull)
)

// These are applied through methods of [Graph], which simplify them.
var (
	opAdd      = binary(lanes.Add, pairwise(Interval.plus))
	opSub      = binary(lanes.Sub, pairwise(Interval.minus))
	opDiv      = binary(lanes.Div, pairwise(Interval.over))
	opMulNoNaN = binary(lanes.MulNoNaN, pairwise(Interval.times))
	opLess     = binary(lanes.Less, always(unit))
	opPow      = binary(lanes.Pow, func(args ...*Node) Interval { return ifNonNegative(args[0]) })
	opMul      = binary(lanes.Mul, productBounds)

	opMulAdd = ternary(lanes.MulAdd, func(args ...*Node) Interval { return productBounds(args...).plus(args[2].Bounds) })
	opEither = ternary(lanes.Either, func(args ...*Node) Interval { return hull(args[1], args[2]) })
)

func productBounds(args ...*Node) Interval {
	bounds := args[0].Bounds.times(args[1].Bounds)
	if args[0] == args[1] {
		bounds.Low = max(bounds.Low, 0)
	}
	return bounds
}

func always(bounds Interval) func(...*Node) Interval {
	return func(...*Node) Interval { return bounds }
}

func pairwise(f func(a, b Interval) Interval) func(...*Node) Interval {
	return func(args ...*Node) Interval { return f(args[0].Bounds, args[1].Bounds) }
}

func unary(kernel func(dst, x lanes.Vec), bounds Interval) *Op {
	return &Op{1, func(dst *lanes.Vec, args []*lanes.Vec) func() {
		x := args[0]
		return func() { kernel(*dst, *x) }
	}, always(bounds)}
}

func binary(kernel func(dst, x, y lanes.Vec), bounds func(...*Node) Interval) *Op {
	return &Op{2, func(dst *lanes.Vec, args []*lanes.Vec) func() {
		x, y := args[0], args[1]
		return func() { kernel(*dst, *x, *y) }
	}, bounds}
}

func ternary(kernel func(dst, x, y, z lanes.Vec), bounds func(...*Node) Interval) *Op {
	return &Op{3, func(dst *lanes.Vec, args []*lanes.Vec) func() {
		x, y, z := args[0], args[1], args[2]
		return func() { kernel(*dst, *x, *y, *z) }
	}, bounds}
}
