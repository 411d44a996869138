package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// integer writes an instruction whose result is an int or a pointer.
func (e *x86Emitter) integer(in *instr) {
	for _, v := range in.args {
		e.scale(v)
	}
	dst := e.place(in.dst)
	work, inRegister := dst.(reg.Register)
	if !inRegister || in.op == opSub && e.place(in.args[1]) == dst {
		work = spareInteger[0]
	}
	switch in.op {
	case opArgument:
		if e.MOVQ(e.arguments[in.param.argumentName()], work); in.param.perLane() {
			e.ADDQ(laneOffset, work)
		}
	case opLength:
		e.MOVQ(e.arguments[in.param.lengthName()], work)
	case opLoad:
		e.MOVQ(e.address(in), work)
	case opMove:
		e.moveInteger(e.place(in.args[0]), dst)
		return
	case opShiftRight:
		e.moveInteger(e.place(in.args[0]), work)
		e.SARQ(operand.U8(in.args[1].bits), work)
	case opSub:
		e.moveInteger(e.place(in.args[0]), work)
		e.SUBQ(e.place(in.args[1]), work)
	default:
		e.commute(in.op, in.args[0], in.args[1], work)
	}
	e.moveInteger(work, dst)
}

// scale puts the offset of a row in its place, unless that holds it already.
func (e *x86Emitter) scale(v *value) {
	if v.rows > 1 && v != e.scaled {
		e.IMUL3Q(operand.U32(v.rows), stride, e.place(v))
		e.scaled = v
	}
}

// commute adds or multiplies, in one instruction where the machine has one.
func (e *x86Emitter) commute(op opcode, x, y *value, dst reg.Register) {
	if x.constant || e.place(y) == dst {
		x, y = y, x
	}
	first, firstInRegister := e.place(x).(reg.Register)
	second, secondInRegister := e.place(y).(reg.Register)
	switch {
	case op == opMul && y.constant:
		e.IMUL3Q(operand.U32(y.bits), e.place(x), dst)
	case op == opAdd && firstInRegister && y.constant:
		e.LEAQ(operand.Mem{Base: first, Disp: int(y.bits)}, dst)
	case op == opAdd && firstInRegister && secondInRegister:
		e.LEAQ(operand.Mem{Base: first, Index: second, Scale: 1}, dst)
	case op == opAdd:
		e.moveInteger(e.place(x), dst)
		e.ADDQ(e.place(y), dst)
	default:
		e.moveInteger(e.place(x), dst)
		e.IMULQ(e.place(y), dst)
	}
}

func (e *x86Emitter) moveInteger(from, to operand.Op) {
	if from == to {
		return
	}
	if operand.IsMem(from) && operand.IsMem(to) {
		e.MOVQ(from, spareInteger[0])
		from = spareInteger[0]
	}
	e.MOVQ(from, to)
}

// compareIntegers sets the flags for x - y.
func (e *x86Emitter) compareIntegers(x, y *value) {
	if !x.constant && !operand.IsMem(e.place(y)) {
		e.CMPQ(e.place(x), e.place(y))
	} else {
		e.CMPQ(e.integerIn(x, 0), e.place(y))
	}
}

// integerIn returns a register that holds v: its own, or the given spare one.
func (e *x86Emitter) integerIn(v *value, spare int) reg.Register {
	if r, ok := e.place(v).(reg.Register); ok {
		return r
	}
	if e.MOVQ(e.place(v), spareInteger[spare]); spare == 1 {
		e.scaled = nil
	}
	return spareInteger[spare]
}

// address returns the memory that a load or a store touches.
func (e *x86Emitter) address(in *instr) operand.Mem {
	m := operand.Mem{Base: e.integerIn(in.args[0], 0), Disp: 8 * e.lanes * in.vector}
	if offset := in.args[1]; offset.constant {
		return m.Offset(int(offset.bits))
	}
	if rows := in.args[1].rows; rows == 2 || rows == 4 || rows == 8 {
		return m.Idx(stride, uint8(rows))
	}
	e.scale(in.args[1])
	return m.Idx(e.integerIn(in.args[1], 1), 1)
}
