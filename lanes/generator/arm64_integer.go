package main

import (
	"fmt"
	"go/token"
	"math/bits"
)

// An armEmitter writes the instructions of one sweep over the lanes.
type armEmitter struct {
	*armMachine
	*layout
	// next holds each instruction's copy for the following vector, and paired
	// the copies that are written already, as half of a pair.
	next   map[*instr]*instr
	paired map[*instr]bool
}

func (m *armMachine) emitter(code []*instr, l *layout) emitter {
	e := &armEmitter{m, l, map[*instr]*instr{}, map[*instr]bool{}}
	var before *instr
	for in := range walk(code) {
		if in.vector%2 == 1 {
			e.next[before] = in
		}
		before = in
	}
	return e
}

func (e *armEmitter) instruction(in *instr) {
	switch {
	case e.paired[in]:
	case in.dst != nil && !in.dst.kind.isVector():
		e.integer(in)
	case e.next[in] != nil && e.pair(in, e.next[in]):
		e.paired[e.next[in]] = true
	default:
		e.vector(in)
	}
}

func (e *armEmitter) hasRegister(v *value) bool {
	return e.of[v] != nil && e.of[v].register != inMemory
}

func (e *armEmitter) onStack(v *value) string { return fmt.Sprintf("%d(RSP)", firstSlot+e.slot(v)) }

// integer writes an instruction whose result is an int or a pointer.
func (e *armEmitter) integer(in *instr) {
	dst := armSpare[0]
	if e.hasRegister(in.dst) {
		dst = armIntegers[e.of[in.dst].register]
	}
	switch in.op {
	case opArgument:
		if e.do("MOVD %s, %s", e.argument(in.param.argumentName()), dst); in.param.perLane() {
			e.do("ADD %s, %s", armLane, dst)
		}
	case opLength:
		e.do("MOVD %s, %s", e.argument(in.param.lengthName()), dst)
	case opLoad:
		e.do("MOVD %s, %s", e.address(in), dst)
	case opMove:
		if from := e.integerIn(in.args[0], dst); from != dst {
			e.do("MOVD %s, %s", from, dst)
		}
	default:
		e.arithmetic(in.op, in.args[0], in.args[1], dst)
	}
	if !e.hasRegister(in.dst) {
		e.do("MOVD %s, %s", dst, e.onStack(in.dst))
	}
}

var integerMnemonics = map[opcode]string{opAdd: "ADD", opSub: "SUB", opShiftRight: "ASR"}

func (e *armEmitter) arithmetic(op opcode, x, y *value, dst string) {
	if x.constant && (op == opAdd || op == opMul) {
		x, y = y, x
	}
	first := e.integerIn(x, armSpare[0])
	switch {
	case op == opMul && y.constant && isPowerOfTwo(int(y.bits)):
		e.do("LSL $%d, %s, %s", bits.TrailingZeros64(y.bits), first, dst)
	case op == opMul:
		e.do("MUL %s, %s, %s", e.integerIn(y, armSpare[1]), first, dst)
	case op == opAdd && y.rows > 0 && !isPowerOfTwo(y.rows):
		e.do("MADD %s, %s, %s, %s", e.integerIn(intConstant(y.rows), armSpare[1]), first, armStride, dst)
	default:
		e.do("%s %s, %s, %s", integerMnemonics[op], e.secondOperand(y), first, dst)
	}
}

// secondOperand returns what adds, subtracts or compares v.
func (e *armEmitter) secondOperand(v *value) string {
	switch {
	case v.constant:
		return fmt.Sprint("$", int(v.bits))
	case v.rows > 1 && isPowerOfTwo(v.rows):
		return fmt.Sprint(armStride, "<<", bits.TrailingZeros(uint(v.rows)))
	}
	return e.integerIn(v, armSpare[1])
}

// integerIn returns a register that holds v: its own, or the given spare one.
func (e *armEmitter) integerIn(v *value, spare string) string {
	switch {
	case e.hasRegister(v):
		return armIntegers[e.of[v].register]
	case v == rowStride:
		return armStride
	case v.rows > 0:
		e.do("MUL %s, %s", armStride, e.integerIn(intConstant(v.rows), spare))
	case v.constant:
		e.do("MOVD $%d, %s", int(v.bits), spare)
	default:
		e.do("MOVD %s, %s", e.onStack(v), spare)
	}
	return spare
}

// address returns the memory that a load or a store touches.
func (e *armEmitter) address(in *instr) string {
	base, offset := e.integerIn(in.args[0], armSpare[0]), in.args[1]
	if !offset.constant {
		return fmt.Sprintf("(%s)(%s)", base, e.integerIn(offset, armSpare[1]))
	}
	if bytes := int(offset.bits) + 8*e.lanes*in.vector; bytes != 0 {
		return fmt.Sprintf("%d(%s)", bytes, base)
	}
	return "(" + base + ")"
}

var armJumps = map[token.Token]string{
	token.EQL: "BEQ", token.NEQ: "BNE", token.LSS: "BLT", token.GEQ: "BGE", token.GTR: "BGT", token.LEQ: "BLE",
}

func (e *armEmitter) jumpIf(x *value, relation token.Token, y *value, to label) {
	e.do("CMP %s, %s", e.secondOperand(y), e.integerIn(x, armSpare[0]))
	e.do("%s %s", armJumps[relation], to)
}

func (e *armEmitter) increase(counter, by *value) {
	e.integer(&instr{op: opAdd, dst: counter, args: []*value{counter, by}})
}
