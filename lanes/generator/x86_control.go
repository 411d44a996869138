package main

import (
	"go/token"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	// laneOffset is the first lane of the present vector, in bytes.
	laneOffset = reg.RSI
	// stride is the width of the block in bytes.
	stride = reg.RDI
	// spareInteger carries values that live on the stack.
	spareInteger = []reg.Register{reg.RAX, reg.RCX}
	integers     = []reg.Register{reg.RBX, reg.RDX, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14, reg.R15}
)

// spareVectors is the number of vector registers that carry values from memory.
const spareVectors = 2

// An emitter writes the instructions of one sweep over the lanes.
type emitter struct {
	*assembler
	shape
	allocation
	slots map[*value]operand.Mem
	// folded holds the loads that are left to the instructions that read them.
	folded map[*value]*instr
	// scaled is the offset of a row that the second spare integer holds, if any.
	scaled *value
	// used is the number of bytes that the slots take.
	used int
}

func newEmitter(a *assembler, s shape) *emitter {
	return &emitter{assembler: a, shape: s, slots: map[*value]operand.Mem{}}
}

func (e *emitter) allocate(code []*instr) allocation {
	return allocate(code, len(integers), e.registers-spareVectors, e.trips)
}

// place returns where v lives.
func (e *emitter) place(v *value) operand.Op {
	switch {
	case v == rowStride:
		return stride
	case v.rows > 0:
		return spareInteger[1]
	case e.folded[v] != nil:
		return e.slots[v]
	case v.constant && v.kind.isVector():
		return e.constant(v.bits)
	case v.constant:
		return operand.I32(v.bits)
	case e.of[v].register != inMemory && v.kind.isVector():
		return e.vectorRegister(spareVectors + e.of[v].register)
	case e.of[v].register != inMemory:
		return integers[e.of[v].register]
	}
	if _, placed := e.slots[v]; !placed {
		e.slots[v] = operand.NewStackAddr(e.used)
		if e.used += 8; v.kind.isVector() {
			e.used += int(e.spec.Size()) - 8
		}
		e.frame = max(e.frame, e.used)
	}
	return e.slots[v]
}

func (e *emitter) block(code []*instr) {
	for _, in := range code {
		switch {
		case e.folded[in.dst] != nil:
		case in.op == opLoop:
			e.loop(in)
		case in.op == opBranch:
			e.branch(in)
		case in.op == opIfSome:
			done := e.label("none")
			e.testMasks(in.args)
			e.JEQ(done)
			e.block(in.body)
			e.mark(done)
		case in.dst != nil && !in.dst.kind.isVector():
			e.integer(in)
		default:
			e.vector(in)
		}
	}
}

// mark places a label. A jump may arrive there with anything in the spare registers.
func (e *emitter) mark(label operand.LabelRef) {
	e.Label(string(label))
	e.scaled = nil
}

func (e *emitter) loop(in *instr) {
	again, done := e.label("loop"), e.label("end")
	e.moveInteger(e.place(in.args[0]), e.place(in.dst))
	e.compareIntegers(in.dst, in.args[1])
	e.JGE(done)
	e.mark(again)
	e.block(in.body)
	e.ADDQ(e.place(in.args[2]), e.place(in.dst))
	e.compareIntegers(in.dst, in.args[1])
	e.JLT(again)
	e.mark(done)
}

func (e *emitter) branch(in *instr) {
	orElse, done := e.label("else"), e.label("end")
	unless := map[token.Token]func(operand.Op){
		token.EQL: e.JNE, token.NEQ: e.JEQ, token.LSS: e.JGE, token.GEQ: e.JLT, token.GTR: e.JLE, token.LEQ: e.JGT,
	}
	e.compareIntegers(in.args[0], in.args[1])
	unless[in.relation](orElse)
	e.block(in.body)
	if in.orElse != nil {
		e.JMP(done)
	}
	e.mark(orElse)
	if in.orElse != nil {
		e.block(in.orElse)
		e.mark(done)
	}
}
