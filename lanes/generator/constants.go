package main

import (
	"go/constant"
	"go/token"
	"math"
)

// fold returns the result of op on two constants, or nil if it does not know it.
func fold(op opcode, x, y *value) *value {
	if !x.constant || !y.constant {
		return nil
	}
	a, b := math.Float64frombits(x.bits), math.Float64frombits(y.bits)
	if result, known := map[opcode]float64{opAdd: a + b, opSub: a - b, opMul: a * b, opDiv: a / b}[op]; known && x.kind == float {
		return floatConstant(result)
	}
	m, n := int(x.bits), int(y.bits)
	if result, known := map[opcode]int{opAdd: m + n, opSub: m - n, opMul: m * n, opShiftRight: m >> y.bits}[op]; known && x.kind == integer {
		return intConstant(result)
	}
	return nil
}

// holds decides a branch on two constant ints.
func holds(x *value, relation token.Token, y *value) bool {
	return constant.Compare(constant.MakeInt64(int64(x.bits)), relation, constant.MakeInt64(int64(y.bits)))
}

// arithmetic is apply for integers and pointers, with constants folded.
func (b *builder) arithmetic(op opcode, x, y *value) *value {
	if folded := fold(op, x, y); folded != nil {
		return folded
	}
	switch {
	case op != opMul && y.is(0), op == opMul && (y.is(1) || x.is(0)):
		return x
	case op == opAdd && x.is(0), op == opMul && (x.is(1) || y.is(0)):
		return y
	case op == opMul && x.constant && y == rowStride && int(x.bits) > 0:
		return rowsApart(int(x.bits))
	case x.kind != pointer:
		return b.pure(&instr{op: op, args: []*value{x, y}}, x.kind)
	}
	x, y = b.rebase(x, y)
	sum := b.pure(&instr{op: op, args: []*value{x, y}}, pointer)
	if y.constant || y.rows > 0 {
		b.shifted[sum] = [2]*value{x, y}
	}
	return sum
}

// rebase joins a known offset with the one by which the pointer was itself moved,
// so that a record's parts all share one register.
func (b *builder) rebase(pointer, offset *value) (base, total *value) {
	from, shifted := b.shifted[pointer]
	switch {
	case shifted && from[1].constant && offset.constant:
		return from[0], fold(opAdd, from[1], offset)
	case shifted && from[1].rows > 0 && (offset.rows > 0 || offset.is(0)):
		return from[0], rowsApart(from[1].rows + offset.rows)
	}
	return pointer, offset
}
