package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// A shape is one way to hold lanes in registers.
type shape struct {
	lanes     int
	spec      reg.Spec
	registers int
}

var (
	zmm = shape{8, reg.S512, 32}
	ymm = shape{4, reg.S256, 16}
	// xmm holds one lane twice. It finishes a block of any width.
	xmm = shape{1, reg.S128, 16}
)

const (
	// mostVectors is how many vectors a loop interleaves, registers permitting.
	mostVectors = 4
	// mostSpilled is the share of stack traffic at which fewer vectors are faster.
	mostSpilled = 0.04
)

// An assembler writes the functions of one file.
type assembler struct {
	*build.Context
	// constants maps each constant's bits to its place in pool.
	constants map[uint64]int
	pool      operand.Mem
	labels    int
	// arguments and frame belong to the function being written.
	arguments map[string]operand.Mem
	frame     int
}

func assembly(f *file) (string, error) {
	a := &assembler{Context: build.NewContext(), constants: map[uint64]int{}}
	a.pool = a.StaticGlobal("constants")
	a.DataAttributes(attr.RODATA | attr.NOPTR)
	a.constant(0)
	for _, k := range f.kernels {
		code, err := withMasks(k.body)
		if err != nil {
			return "", fmt.Errorf("%s: %w", k.name, err)
		}
		code = coalesce(code)
		a.function(k, "AVX512", code, zmm)
		a.function(k, "AVX2", code, ymm)
	}
	tree, err := a.Result()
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

// function writes one path of a kernel: whole vectors first, then lane by lane.
func (a *assembler) function(k *kernel, path string, code []*instr, widest shape) {
	a.Function(k.name + path)
	a.arguments, a.frame, a.labels = map[string]operand.Mem{}, 0, 0
	args := arguments(k)
	a.SignatureExpr("func(" + signatureOf(args) + ")")
	for i, arg := range args {
		a.arguments[arg.name] = operand.NewParamAddr(arg.name, 8*i)
	}
	a.XORQ(laneOffset, laneOffset)
	a.MOVQ(a.arguments["width"], stride)
	a.SHLQ(operand.U8(3), stride)
	narrow := a.label("narrow")
	a.unlessRemaining(ymm.lanes, narrow)
	for n := mostVectors; n > 0; n /= 2 {
		if n == 1 || newEmitter(a, widest).allocate(unroll(code, n)).spilled <= mostSpilled {
			a.sweep(code, widest, n)
		}
	}
	if widest != ymm {
		a.sweep(code, ymm, 1)
	}
	a.VZEROUPPER()
	a.Label(string(narrow))
	if k.groupSize() == 1 {
		a.sweep(code, xmm, 1)
	}
	a.RET()
	a.AllocLocal(a.frame)
}

// sweep repeats code over n vectors at a time, as long as that many remain.
func (a *assembler) sweep(code []*instr, s shape, n int) {
	a.Commentf("%d × %d lanes at a time", n, s.lanes)
	next, done := a.label("lanes"), a.label("done")
	a.Label(string(next))
	a.unlessRemaining(n*s.lanes, done)
	e := newEmitter(a, s)
	code = unroll(code, n)
	e.allocation = e.allocate(code)
	if s != xmm {
		e.folded = foldableLoads(code)
	}
	e.block(code)
	a.ADDQ(operand.U32(8*n*s.lanes), laneOffset)
	a.JMP(next)
	a.Label(string(done))
}

func (a *assembler) unlessRemaining(lanes int, target operand.LabelRef) {
	a.LEAQ(operand.Mem{Base: laneOffset, Disp: 8 * lanes}, spareInteger[0])
	a.CMPQ(spareInteger[0], stride)
	a.JGT(target)
}

func (a *assembler) label(name string) operand.LabelRef {
	a.labels++
	return operand.LabelRef(fmt.Sprint(name, a.labels))
}

// constant returns memory that holds bits four times. AVX-512 broadcasts the first.
func (a *assembler) constant(bits uint64) operand.Mem {
	if _, pooled := a.constants[bits]; !pooled {
		a.constants[bits] = 8 * ymm.lanes * len(a.constants)
		for range ymm.lanes {
			a.AppendDatum(operand.U64(bits))
		}
	}
	return a.pool.Offset(a.constants[bits])
}
