package main

import (
	"go/token"

	"github.com/mmcloughlin/avo/operand"
)

// An x86Emitter writes the instructions of one sweep over the lanes.
type x86Emitter struct {
	*x86Machine
	*layout
	// folded holds the loads that are left to the instructions that read them,
	// and addresses where each reads, once such an instruction has begun.
	folded    map[*value]*instr
	addresses map[*value]operand.Mem
	// scaled is the offset of a row that the second spare integer holds, if any.
	scaled *value
}

func (m *x86Machine) emitter(code []*instr, l *layout) emitter {
	e := &x86Emitter{x86Machine: m, layout: l, addresses: map[*value]operand.Mem{}}
	if l.shape != xmm {
		e.folded = foldableLoads(code)
	}
	return e
}

// place returns where v lives.
func (e *x86Emitter) place(v *value) operand.Op {
	switch {
	case v == rowStride:
		return stride
	case v.rows > 0:
		return spareInteger[1]
	case e.folded[v] != nil:
		return e.addresses[v]
	case v.constant && v.kind.isVector():
		return e.constant(v.bits)
	case v.constant:
		return operand.I32(v.bits)
	case e.of[v].register == inMemory:
		return operand.NewStackAddr(e.slot(v))
	case v.kind.isVector():
		return e.vectorRegister(spareVectors + e.of[v].register)
	}
	return integers[e.of[v].register]
}

func (e *x86Emitter) instruction(in *instr) {
	switch {
	case e.folded[in.dst] != nil:
	case in.dst != nil && !in.dst.kind.isVector():
		e.integer(in)
	default:
		e.vector(in)
	}
}

// mark places a label. A jump may arrive there with anything in the spare registers.
func (e *x86Emitter) mark(here label) {
	e.x86Machine.mark(here)
	e.scaled = nil
}

func (e *x86Emitter) jumpIf(x *value, relation token.Token, y *value, to label) {
	jumps := map[token.Token]func(operand.Op){
		token.EQL: e.JEQ, token.NEQ: e.JNE, token.LSS: e.JLT, token.GEQ: e.JGE, token.GTR: e.JGT, token.LEQ: e.JLE,
	}
	e.compareIntegers(x, y)
	jumps[relation](operand.LabelRef(to))
}

func (e *x86Emitter) jumpIfNone(masks []*value, to label) {
	e.testMasks(masks)
	e.JEQ(operand.LabelRef(to))
}

func (e *x86Emitter) increase(counter, by *value) { e.ADDQ(e.place(by), e.place(counter)) }
