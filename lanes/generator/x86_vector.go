package main

import (
	"go/token"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// A form builds one machine instruction. As in Go's assembler, the destination
// comes last, and only the first operand, or the one after a constant, may be memory.
type form func(...operand.Op) (*ir.Instruction, error)

var (
	floatForms = map[opcode]form{
		opAdd: x86.VADDPD, opSub: x86.VSUBPD, opMul: x86.VMULPD, opDiv: x86.VDIVPD,
		opLesser: x86.VMINPD, opGreater: x86.VMAXPD,
		opAnd: x86.VANDPD, opOr: x86.VORPD, opXor: x86.VXORPD,
	}
	wordForms = map[opcode]form{opAdd: x86.VPADDQ, opSub: x86.VPSUBQ}
	// fusedForms holds the orders 132, 213 and 231 of each fused instruction.
	fusedForms = map[opcode][3]form{
		opFMA:        {x86.VFMADD132PD, x86.VFMADD213PD, x86.VFMADD231PD},
		opNegatedFMA: {x86.VFNMADD132PD, x86.VFNMADD213PD, x86.VFNMADD231PD},
	}
	// predicates are VCMPPD's codes. As in Go, only != holds for a NaN.
	predicates = map[token.Token]operand.U8{
		token.EQL: 0x00, token.NEQ: 0x04, token.LSS: 0x11, token.LEQ: 0x12, token.GEQ: 0x1d, token.GTR: 0x1e,
	}
	commutative = []opcode{opAdd, opMul, opAnd, opOr, opXor}
)

// towardsMinusInfinity is the rounding mode of a floor, with no exception raised.
const towardsMinusInfinity = operand.U8(9)

func (e *x86Emitter) vectorRegister(i int) reg.Register {
	return reg.LookupPhysical(reg.KindVector, reg.Index(i), registerSpecs[e.shape])
}

// vector writes an instruction on lanes.
func (e *x86Emitter) vector(in *instr) {
	if in.op == opStore {
		if from := e.vectorIn(in.args[2], 0); e.shape == xmm {
			e.VMOVSD(from, e.address(in))
		} else {
			e.VMOVUPD(from, e.address(in))
		}
		return
	}
	for _, v := range in.args {
		if load := e.folded[v]; load != nil {
			e.addresses[v] = e.address(load)
		}
	}
	dst := e.place(in.dst)
	work := dst
	if !operand.IsRegister(dst) {
		work = e.vectorRegister(0)
	}
	e.compute(in, work)
	e.moveVector(work, dst)
}

// compute puts an instruction's result in the register dst, which may be spare register 0.
func (e *x86Emitter) compute(in *instr, dst operand.Op) {
	switch args := in.args; in.op {
	case opArgument:
		e.broadcast(e.arguments[in.param.argumentName()], dst)
	case opLoad:
		if in.dst.uniform || e.shape == xmm {
			e.broadcast(e.address(in), dst)
		} else {
			e.VMOVUPD(e.address(in), dst)
		}
	case opMove:
		e.moveVector(e.place(args[0]), dst)
	case opToFloat:
		e.VXORPD(reg.X1, reg.X1, reg.X1)
		e.VCVTSI2SDQ(e.integerIn(args[0], 0), reg.X1, reg.X1)
		e.broadcast(reg.X1, dst)
	case opSqrt:
		e.do(x86.VSQRTPD, e.place(args[0]), dst)
	case opFloor:
		if e.shape == zmm {
			e.VRNDSCALEPD(towardsMinusInfinity, e.vectorIn(args[0], 1), dst)
		} else {
			e.VROUNDPD(towardsMinusInfinity, e.vectorIn(args[0], 1), dst)
		}
	case opShiftLeft, opShiftRight, opRotateLeft:
		e.shift(in.op, e.vectorIn(args[0], 0), operand.U8(args[1].bits), dst)
	case opNeighbour:
		e.VPERMPD(turnBy(args[1]), e.vectorIn(args[0], 1), dst)
	case opFMA, opNegatedFMA:
		e.fused(fusedForms[in.op], args[0], args[1], args[2], dst)
	case opCompare:
		e.compare(predicates[in.relation], args[0], args[1], dst)
	case opPick:
		e.pick(args[0], args[1], args[2], dst)
	default:
		x, y, f := args[0], args[1], floatForms[in.op]
		if in.dst.kind == word && wordForms[in.op] != nil {
			f = wordForms[in.op]
		}
		if slices.Contains(commutative, in.op) && !operand.IsRegister(e.place(x)) {
			x, y = y, x
		}
		e.do(f, e.place(y), e.vectorIn(x, 1), dst)
	}
}

func (e *x86Emitter) shift(op opcode, x operand.Op, by operand.U8, dst operand.Op) {
	switch {
	case op == opShiftLeft:
		e.VPSLLQ(by, x, dst)
	case op == opShiftRight:
		e.VPSRLQ(by, x, dst)
	case e.shape == zmm:
		e.VPROLQ(by, x, dst)
	default:
		e.VPSRLQ(64-by, x, e.vectorRegister(1))
		e.VPSLLQ(by, x, dst)
		e.VPOR(e.vectorRegister(1), dst, dst)
	}
}

// turnBy is the order of VPERMPD that gives each lane its neighbour's value.
func turnBy(by *value) (order operand.U8) {
	for lane := range groupLanes {
		order |= operand.U8((lane+int(by.bits))%groupLanes) << (2 * lane)
	}
	return order
}

// fused computes x·y + z. The machine's instruction overwrites one of the three.
func (e *x86Emitter) fused(forms [3]form, x, y, z *value, dst operand.Op) {
	if e.place(y) == dst || e.place(x) != dst && !operand.IsRegister(e.place(y)) {
		x, y = y, x
	}
	if e.place(z) == dst {
		e.do(forms[2], e.place(x), e.vectorIn(y, 1), dst)
		return
	}
	e.moveVector(e.place(x), dst)
	if operand.IsRegister(e.place(z)) {
		e.do(forms[0], e.place(y), e.place(z), dst)
	} else {
		e.do(forms[1], e.place(z), e.vectorIn(y, 1), dst)
	}
}

// compare makes a mask: all bits set in the lanes where the predicate holds.
func (e *x86Emitter) compare(predicate operand.U8, x, y *value, dst operand.Op) {
	if e.shape != zmm {
		e.do(x86.VCMPPD, predicate, e.place(y), e.vectorIn(x, 1), dst)
		return
	}
	e.do(x86.VCMPPD, predicate, e.place(y), e.vectorIn(x, 1), reg.K1)
	e.VPMOVM2Q(reg.K1, dst)
}

func (e *x86Emitter) pick(condition, yes, no *value, dst operand.Op) {
	switch {
	case no.is(0):
		e.do(x86.VANDPD, e.place(yes), e.vectorIn(condition, 1), dst)
	case yes.is(0):
		e.do(x86.VANDNPD, e.place(no), e.vectorIn(condition, 1), dst)
	case e.shape != zmm:
		e.VBLENDVPD(e.vectorIn(condition, 0), e.place(yes), e.vectorIn(no, 1), dst)
	// VPTERNLOGQ takes a truth table, indexed by its operands' bits from last to first.
	case e.place(no) == dst:
		e.do(x86.VPTERNLOGQ, operand.U8(0xb8), e.place(yes), e.vectorIn(condition, 1), dst)
	case e.place(yes) == dst:
		e.do(x86.VPTERNLOGQ, operand.U8(0xe2), e.place(no), e.vectorIn(condition, 1), dst)
	default:
		e.moveVector(e.place(condition), dst)
		e.do(x86.VPTERNLOGQ, operand.U8(0xca), e.place(no), e.vectorIn(yes, 1), dst)
	}
}

// testMasks sets the zero flag if no lane of any of the masks holds.
func (e *x86Emitter) testMasks(masks []*value) {
	union := e.vectorIn(masks[0], 0)
	for _, m := range masks[1:] {
		e.do(x86.VORPD, e.place(m), union, e.vectorRegister(0))
		union = e.vectorRegister(0)
	}
	if e.shape == zmm {
		e.VPMOVQ2M(union, reg.K1)
		e.KORTESTB(reg.K1, reg.K1)
	} else {
		e.VTESTPD(union, union)
	}
}

// do writes a machine instruction. AVX-512 broadcasts a constant as it reads it.
func (e *x86Emitter) do(f form, operands ...operand.Op) {
	in, err := f(operands...)
	if err != nil {
		panic(err)
	}
	if e.shape == zmm && slices.ContainsFunc(operands, e.isConstant) {
		in.Suffixes = []string{"BCST"}
	}
	e.Instruction(in)
}

func (e *x86Emitter) isConstant(op operand.Op) bool {
	m, ok := op.(operand.Mem)
	return ok && m.Symbol == e.pool.Symbol
}

func (e *x86Emitter) broadcast(from, to operand.Op) {
	if e.shape == xmm {
		e.VMOVDDUP(from, to)
	} else {
		e.VBROADCASTSD(from, to)
	}
}

func (e *x86Emitter) moveVector(from, to operand.Op) {
	switch {
	case from == to:
	case e.isConstant(from):
		e.broadcast(from, to)
	default:
		e.VMOVUPD(from, to)
	}
}

// vectorIn returns a register that holds v: its own, or the given spare one.
func (e *x86Emitter) vectorIn(v *value, spare int) operand.Op {
	if operand.IsRegister(e.place(v)) {
		return e.place(v)
	}
	e.moveVector(e.place(v), e.vectorRegister(spare))
	return e.vectorRegister(spare)
}
