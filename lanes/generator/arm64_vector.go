package main

import (
	"go/token"
	"strings"
)

// Each form takes the numbers of its registers, in the order of Go's assembler.
// Those with parentheses are the macros of internal/kernel/arm64/neon.h.
var (
	floatMnemonics = map[opcode]string{opAdd: "FADD", opSub: "FSUB", opMul: "FMUL", opDiv: "FDIV", opSqrt: "FSQRT", opFloor: "FRINTM"}
	bitForms       = map[opcode]string{
		opAdd: "VADD V%d.D2, V%d.D2, V%d.D2", opSub: "VSUB V%d.D2, V%d.D2, V%d.D2",
		opAnd: "VAND V%d.B16, V%d.B16, V%d.B16", opOr: "VORR V%d.B16, V%d.B16, V%d.B16",
		opXor:      "VEOR V%d.B16, V%d.B16, V%d.B16",
		opStraddle: "VEXT $8, V%d.B16, V%d.B16, V%d.B16",
	}
	shiftForms   = map[opcode]string{opShiftLeft: "VSHL $%d, V%d.D2, V%d.D2", opShiftRight: "VUSHR $%d, V%d.D2, V%d.D2"}
	compareForms = map[token.Token]string{
		token.EQL: "VFCMEQ(%d, %d, %d)", token.NEQ: "VFCMEQ(%d, %d, %d)",
		token.GTR: "VFCMGT(%d, %d, %d)", token.LSS: "VFCMGT(%[2]d, %[1]d, %[3]d)",
		token.GEQ: "VFCMGE(%d, %d, %d)", token.LEQ: "VFCMGE(%[2]d, %[1]d, %[3]d)",
	}
	accumulateForms  = map[opcode]string{opFMA: "VFMLA V%d.D2, V%d.D2, V%d.D2", opNegatedFMA: "VFMLS V%d.D2, V%d.D2, V%d.D2"}
	scalarFusedForms = map[opcode]string{opFMA: "FMADDD F%d, F%d, F%d, F%d", opNegatedFMA: "FMSUBD F%d, F%d, F%d, F%d"}
	moveMnemonics    = map[shape]string{neonVector: "FMOVQ", neonScalar: "FMOVD"}
)

// pair loads or stores two vectors with one instruction, if it can.
func (e *armEmitter) pair(a, b *instr) bool {
	x, y := a.dst, b.dst
	if a.op == opStore {
		x, y = a.args[2], b.args[2]
	}
	switch {
	case !e.hasRegister(x) || !e.hasRegister(y):
		return false
	case a.op == opStore:
		e.do("FSTPQ (F%d, F%d), %s", e.register(x), e.register(y), e.address(a))
	case a.op == opLoad:
		e.do("FLDPQ %s, (F%d, F%d)", e.address(a), e.register(x), e.register(y))
	case a.op == opMove && a.args[0].constant:
		e.do("FLDPQ %s, (F%d, F%d)", e.constant(a.args[0].bits), e.register(x), e.register(y))
	default:
		return false
	}
	return true
}

// vector writes an instruction on lanes.
func (e *armEmitter) vector(in *instr) {
	switch {
	case in.op == opStore:
		e.do("%s F%d, %s", moveMnemonics[e.shape], e.vectorIn(in.args[2], 0), e.address(in))
	case e.hasRegister(in.dst):
		e.compute(in, e.register(in.dst))
	default:
		e.compute(in, 0)
		e.do("%s F0, %s", moveMnemonics[e.shape], e.onStack(in.dst))
	}
}

// compute puts an instruction's result in the register dst, which may be spare register 0.
func (e *armEmitter) compute(in *instr, dst int) {
	switch args := in.args; in.op {
	case opArgument:
		e.do("FMOVD %s, F%d", e.argument(in.param.argumentName()), dst)
		e.broadcast(dst)
	case opToFloat:
		e.do("SCVTFD %s, F%d", e.integerIn(args[0], armSpare[0]), dst)
		e.broadcast(dst)
	case opLoad:
		if in.dst.uniform && e.shape == neonVector {
			e.do("VLD1R %s, [V%d.D2]", e.address(in), dst)
		} else {
			e.do("%s %s, F%d", moveMnemonics[e.shape], e.address(in), dst)
		}
	case opMove:
		e.move(e.vectorIn(args[0], dst), dst)
	case opSqrt, opFloor:
		e.float(in.op, e.vectorIn(args[0], 1), dst)
	case opShiftLeft, opShiftRight:
		e.do(shiftForms[in.op], args[1].bits, e.vectorIn(args[0], 1), dst)
	case opRotateLeft:
		x := e.vectorIn(args[0], 1)
		work := apartFrom(dst, x, x)
		e.do(shiftForms[opShiftLeft], args[1].bits, x, work)
		e.do("VSRI $%d, V%d.D2, V%d.D2", 64-args[1].bits, x, work)
		e.move(work, dst)
	case opFMA, opNegatedFMA:
		e.fused(in.op, e.vectorIn(args[0], 1), e.vectorIn(args[1], 2), e.vectorIn(args[2], 0), dst)
	case opPick:
		e.pick(e.vectorIn(args[0], 1), args[1], args[2], dst)
	default:
		e.binary(in, e.vectorIn(args[0], 1), e.vectorIn(args[1], 2), dst)
	}
}

func (e *armEmitter) binary(in *instr, x, y, dst int) {
	switch {
	case in.op == opCompare:
		if e.do(compareForms[in.relation], y, x, dst); in.relation == token.NEQ {
			e.do("VMVN(%d, %[1]d)", dst)
		}
	// FMIN and FMAX would treat NaN and -0 differently.
	case in.op == opLesser, in.op == opGreater:
		condition := apartFrom(dst, x, y)
		e.do(compareForms[map[opcode]token.Token{opLesser: token.LSS, opGreater: token.GTR}[in.op]], y, x, condition)
		e.blend(condition, x, y, dst)
	case in.dst.kind == float && floatMnemonics[in.op] != "":
		e.float(in.op, y, x, dst)
	default:
		e.do(bitForms[in.op], y, x, dst)
	}
}

// float writes arithmetic, which on some cores takes half the time for one lane as for two.
func (e *armEmitter) float(op opcode, registers ...any) {
	more := len(registers) - 1
	if e.shape == neonScalar {
		e.do(floatMnemonics[op]+"D F%d"+strings.Repeat(", F%d", more), registers...)
	} else {
		e.do("V"+floatMnemonics[op]+"(%d"+strings.Repeat(", %d", more)+")", registers...)
	}
}

// apartFrom returns dst, or spare register 0 if writing dst would lose x or y.
func apartFrom(dst, x, y int) int {
	if dst == x || dst == y {
		return 0
	}
	return dst
}

// fused computes x·y + z. The vector instruction overwrites z.
func (e *armEmitter) fused(op opcode, x, y, z, dst int) {
	if e.shape == neonScalar {
		e.do(scalarFusedForms[op], y, z, x, dst)
		return
	}
	work := dst
	if dst != z {
		work = apartFrom(dst, x, y)
	}
	e.move(z, work)
	e.do(accumulateForms[op], y, x, work)
	e.move(work, dst)
}

func (e *armEmitter) pick(condition int, yes, no *value, dst int) {
	switch {
	case no.is(0):
		e.do(bitForms[opAnd], condition, e.vectorIn(yes, 2), dst)
	case yes.is(0):
		e.do("VBIC(%d, %d, %d)", condition, e.vectorIn(no, 2), dst)
	default:
		e.blend(condition, e.vectorIn(yes, 2), e.vectorIn(no, 0), dst)
	}
}

// blend has an instruction for each of the three operands that it may overwrite.
func (e *armEmitter) blend(condition, yes, no, dst int) {
	switch dst {
	case no:
		e.do("VBIT V%d.B16, V%d.B16, V%d.B16", condition, yes, dst)
	case yes:
		e.do("VBIF V%d.B16, V%d.B16, V%d.B16", condition, no, dst)
	default:
		e.move(condition, dst)
		e.do("VBSL V%d.B16, V%d.B16, V%d.B16", no, yes, dst)
	}
}

func (e *armEmitter) jumpIfNone(masks []*value, to label) {
	union := e.vectorIn(masks[0], 0)
	for _, m := range masks[1:] {
		e.do(bitForms[opOr], e.vectorIn(m, 1), union, 0)
		union = 0
	}
	if e.shape == neonVector {
		e.do("VADDP V%d.D2, V%[1]d.D2, V0.D2", union)
		union = 0
	}
	e.do("FMOVD F%d, %s", union, armSpare[0])
	e.do("CBZ %s, %s", armSpare[0], to)
}

func (e *armEmitter) broadcast(register int) {
	if e.shape == neonVector {
		e.do("VDUP V%d.D[0], V%[1]d.D2", register)
	}
}

func (e *armEmitter) move(from, to int) {
	if from != to {
		e.do("VMOV V%d.B16, V%d.B16", from, to)
	}
}

func (e *armEmitter) register(v *value) int { return armSpareVectors + e.of[v].register }

// vectorIn returns a register that holds v: its own, or the given spare one.
func (e *armEmitter) vectorIn(v *value, spare int) int {
	switch {
	case e.hasRegister(v):
		return e.register(v)
	case v.constant:
		e.do("%s %s, F%d", moveMnemonics[e.shape], e.constant(v.bits), spare)
	default:
		e.do("%s %s, F%d", moveMnemonics[e.shape], e.onStack(v), spare)
	}
	return spare
}
