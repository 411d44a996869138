package main

import (
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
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

var (
	zmm = shape{8, 64, len(integers), 32 - spareVectors}
	ymm = shape{4, 32, len(integers), 16 - spareVectors}
	// xmm holds one lane twice.
	xmm = shape{1, 16, len(integers), 16 - spareVectors}

	registerSpecs = map[shape]reg.Spec{zmm: reg.S512, ymm: reg.S256, xmm: reg.S128}

	avx512 = path{"AVX512", []shape{zmm, ymm}, xmm}
	avx2   = path{"AVX2", []shape{ymm}, xmm}
)

// An x86Machine writes the functions of one file.
type x86Machine struct {
	*build.Context
	// constants maps each constant's bits to its place in pool.
	constants map[uint64]int
	pool      operand.Mem
	// arguments belong to the function being written.
	arguments map[string]operand.Mem
}

func x86Assembly(f *file) (string, error) {
	m := &x86Machine{Context: build.NewContext(), constants: map[uint64]int{}}
	m.pool = m.StaticGlobal("constants")
	m.DataAttributes(attr.RODATA | attr.NOPTR)
	m.constant(0)
	if err := writeFunctions(m, f, avx512, avx2); err != nil {
		return "", err
	}
	tree, err := m.Result()
	if err != nil {
		return "", err
	}
	if err := pass.Concat(pass.Verify, pass.Func(pass.IncludeTextFlagHeader)).Execute(tree); err != nil {
		return "", err
	}
	text, err := printer.NewGoAsm(printer.Config{}).Print(tree)
	_, body, _ := strings.Cut(string(text), "\n")
	return "//go:build !purego\n" + body, err
}

func (m *x86Machine) begin(name string, args []argument) {
	m.Function(name)
	m.SignatureExpr("func(" + signatureOf(args) + ")")
	m.arguments = map[string]operand.Mem{}
	for i, arg := range args {
		m.arguments[arg.name] = operand.NewParamAddr(arg.name, 8*i)
	}
	m.XORQ(laneOffset, laneOffset)
	m.MOVQ(m.arguments["width"], stride)
	m.SHLQ(operand.U8(3), stride)
}

func (m *x86Machine) end(frame int)       { m.AllocLocal(frame) }
func (m *x86Machine) comment(text string) { m.Comment(text) }
func (m *x86Machine) mark(here label)     { m.Label(string(here)) }
func (m *x86Machine) jump(to label)       { m.JMP(operand.LabelRef(to)) }
func (m *x86Machine) leave()              { m.RET() }
func (m *x86Machine) leaveVectors()       { m.VZEROUPPER() }
func (m *x86Machine) advance(lanes int)   { m.ADDQ(operand.U32(8*lanes), laneOffset) }

func (m *x86Machine) jumpUnlessSize(s size, to label) {
	m.CMPQ(m.arguments[s.argumentName()], operand.I32(s.value))
	m.JNE(operand.LabelRef(to))
}

func (m *x86Machine) jumpIfWidth(atLeast int, to label) {
	m.CMPQ(stride, operand.I32(8*atLeast))
	m.JGE(operand.LabelRef(to))
}

func (m *x86Machine) jumpUnlessRemaining(lanes int, to label) {
	m.LEAQ(operand.Mem{Base: laneOffset, Disp: 8 * lanes}, spareInteger[0])
	m.CMPQ(spareInteger[0], stride)
	m.JGT(operand.LabelRef(to))
}

// interleave lets four vectors share the load of a constant. AVX2 cores run out of loads in a polynomial.
func (m *x86Machine) interleave(code []*instr, s shape, n int) []*instr {
	if s == ymm && n == mostVectors {
		code = rewrite(code, loadConstants)
	}
	return unroll(code, n)
}

// constant returns memory that holds bits four times. AVX-512 broadcasts the first.
func (m *x86Machine) constant(bits uint64) operand.Mem {
	if _, pooled := m.constants[bits]; !pooled {
		m.constants[bits] = 8 * ymm.lanes * len(m.constants)
		for range ymm.lanes {
			m.AppendDatum(operand.U64(bits))
		}
	}
	return m.pool.Offset(m.constants[bits])
}
