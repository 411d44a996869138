package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
)

// primitives are the functions that are one instruction.
var primitives = map[string]opcode{
	"math.Sqrt": opSqrt, "math.Floor": opFloor, "lesser": opLesser, "greater": opGreater,
}

func (l *lowering) call(e *ast.CallExpr) []term {
	name := types.ExprString(e.Fun)
	if name == "math.FMA" {
		return []term{{value: l.fma(e.Args)}}
	}
	args := l.terms(e.Args)
	if name == "need" {
		l.require(args[0], args[1].value)
		return nil
	}
	if name == "often" {
		l.hint(e, args[0].value, valuesOf(args[1:]))
		return nil
	}
	if v := l.builtIn(name, args); v != nil {
		return []term{{value: v}}
	}
	callee, _ := e.Fun.(*ast.Ident)
	f := l.functions[l.Uses[callee]]
	if v := l.variables[l.Uses[callee]]; v != nil {
		f = v.function
	}
	if f == nil || name == "some" {
		l.refuse(e, "a kernel cannot call "+name+" here")
	}
	return l.inline(f, args)
}

// functionLiteral returns a function that is inlined wherever it is called. The
// loop around such a call would not know that the function assigns a variable.
func (l *lowering) functionLiteral(e *ast.FuncLit) term {
	for _, name := range assignedIn(e.Body) {
		if object := l.Uses[name]; object != nil && object.Pos() < e.Pos() {
			l.refuse(name, "a function literal cannot assign a variable from outside it")
		}
	}
	return term{function: &ast.FuncDecl{Type: e.Type, Body: e.Body}}
}

// fma folds the sign of a negated first factor into the instruction.
func (l *lowering) fma(args []ast.Expr) *value {
	op, first := opFMA, args[0]
	if negation, ok := first.(*ast.UnaryExpr); ok && negation.Op == token.SUB && l.Types[first].Value == nil {
		op, first = opNegatedFMA, negation.X
	}
	return l.apply(op, l.value(first), l.value(args[1]), l.value(args[2]))
}

func valuesOf(terms []term) (values []*value) {
	for _, t := range terms {
		values = append(values, t.value)
	}
	return values
}

// builtIn returns the result of a function that the generator knows by name, or nil.
func (l *lowering) builtIn(name string, args []term) *value {
	values := valuesOf(args)
	if op, ok := primitives[name]; ok {
		return l.apply(op, values...)
	}
	switch name {
	case "len":
		return args[0].length
	case "float64":
		return l.toFloat(values[0])
	case "pick":
		return l.apply(opPick, values...)
	case "polynomial":
		return l.horner(values[0], values[1:])
	case "held":
		return l.apply(opMove, values...)
	case "neighbour":
		return l.emit(&instr{op: opNeighbour, dst: &value{kind: float}, args: values})
	case "math.Abs":
		return l.apply(opAnd, values[0], constantOf(float, signBit-1))
	case "math.Inf":
		return floatConstant(math.Inf(int(values[0].bits)))
	case "math.NaN":
		return floatConstant(math.NaN())
	case "math.Float64bits":
		return l.reinterpret(values[0], word)
	case "math.Float64frombits":
		return l.reinterpret(values[0], float)
	case "bits.RotateLeft64":
		return l.pure(&instr{op: opRotateLeft, args: values}, word)
	}
	return nil
}

// toFloat converts an int. No vector instruction of AVX2 converts a word.
func (l *lowering) toFloat(v *value) *value {
	switch {
	case v.kind == float:
		return v
	case v.kind == word:
		return nil
	case v.constant:
		return floatConstant(float64(int(v.bits)))
	}
	return l.pure(&instr{op: opToFloat, args: []*value{v}}, float)
}

func (l *lowering) horner(x *value, coefficients []*value) *value {
	sum := coefficients[len(coefficients)-1]
	for _, c := range slices.Backward(coefficients[:len(coefficients)-1]) {
		sum = l.apply(opFMA, sum, x, c)
	}
	return sum
}
