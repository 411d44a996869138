package graph

import (
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// An Op is a function that a kernel applies to each number alike.
type Op struct {
	// Arity is the number of arguments.
	Arity int
	// bind returns a call of the kernel on whatever the pointers then point at.
	bind   func(dst *lanes.Vec, args []*lanes.Vec) func()
	bounds func(args ...*Node) Interval
	// rule is nil if the op cannot be differentiated.
	rule rule
}

// Functions holds an Op for each of the language's functions that is a kernel, by name.
var Functions = functionOps()

func functionOps() map[string]*Op {
	ops := map[string]*Op{}
	for name, f := range expression.Functions {
		if f.Unary != nil {
			ops[name] = unary(f.Unary, Reals)
		} else if f.Binary != nil {
			ops[name] = binary(f.Binary, always(Reals))
		}
	}
	for _, name := range []string{"abs", "exp", "sqrt"} {
		ops[name].bounds = always(nonNegative)
	}
	ops["max"].bounds = hull
	return ops
}

// The ops that are applied or simplified by name.
var (
	Abs       = Functions["abs"]
	Exp       = Functions["exp"]
	Expm1     = Functions["expm1"]
	Floor     = Functions["floor"]
	Lgamma    = Functions["lgamma"]
	Log       = Functions["log"]
	Log1p     = Functions["log1p"]
	LogAddExp = Functions["log_add_exp"]
	LogPhi    = Functions["log_Phi"]
	Max       = Functions["max"]
	Sqrt      = Functions["sqrt"]

	AtMost = binary(lanes.AtMost, always(unit))
	Equal  = binary(lanes.Equal, always(unit))
	Mod    = binary(lanes.Mod, func(args ...*Node) Interval { return ifNonNegative(args[0]) })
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

	// opShift is Max with no derivative.
	opShift = binary(lanes.Max, hull)

	opDivNoNaN    = binary(kernel.DivNoNaN, always(Reals))
	opLogistic    = unary(kernel.Logistic, unit)
	opDigamma     = unary(kernel.Digamma, Reals)
	opDigammaRise = binary(kernel.DigammaRise, always(Reals))
	opLogPhiSlope = unary(kernel.LogPhiSlope, nonNegative)

	opPack        = unary(kernel.Pack, Reals)
	opLogOfPacked = unary(kernel.LogOfPacked, Reals)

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
	return &Op{Arity: 1, bind: func(dst *lanes.Vec, args []*lanes.Vec) func() {
		x := args[0]
		return func() { kernel(*dst, *x) }
	}, bounds: always(bounds)}
}

func binary(kernel func(dst, x, y lanes.Vec), bounds func(...*Node) Interval) *Op {
	return &Op{Arity: 2, bind: func(dst *lanes.Vec, args []*lanes.Vec) func() {
		x, y := args[0], args[1]
		return func() { kernel(*dst, *x, *y) }
	}, bounds: bounds}
}

func ternary(kernel func(dst, x, y, z lanes.Vec), bounds func(...*Node) Interval) *Op {
	return &Op{Arity: 3, bind: func(dst *lanes.Vec, args []*lanes.Vec) func() {
		x, y, z := args[0], args[1], args[2]
		return func() { kernel(*dst, *x, *y, *z) }
	}, bounds: bounds}
}
