package main

import (
	"errors"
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
	// versionVectors is the same for a version, whose rows give it more to interleave.
	versionVectors = 2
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
	// arguments, frame and trips belong to the function being written.
	arguments map[string]operand.Mem
	frame     int
	trips     float64
}

func assembly(f *file) (string, error) {
	a := &assembler{Context: build.NewContext(), constants: map[uint64]int{}}
	a.pool = a.StaticGlobal("constants")
	a.DataAttributes(attr.RODATA | attr.NOPTR)
	a.constant(0)
	for _, k := range f.kernels {
		if err := errors.Join(a.function(k, "AVX512", zmm), a.function(k, "AVX2", ymm)); err != nil {
			return "", fmt.Errorf("%s: %w", k.name, err)
		}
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
func (a *assembler) function(k *kernel, path string, widest shape) error {
	code, err := withMasks(k.body)
	if err != nil {
		return err
	}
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
	a.trips = shortTrips
	if a.versions(k, widest); len(k.versions) > 0 {
		a.trips = longTrips
	}
	narrow := a.label("narrow")
	a.unlessRemaining(ymm.lanes, narrow)
	for n := mostVectors; n > 0; n /= 2 {
		if a.fits(code, widest, n) {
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
	return nil
}

// versions lets the version for the sizes at hand, if there is one, take the bulk
// of a wide block, or a single lane. The general code takes whatever is left.
func (a *assembler) versions(k *kernel, widest shape) {
	general := a.label("general")
	for _, v := range k.versions {
		other := a.label("other")
		for _, s := range v.sizes {
			a.CMPQ(a.arguments[s.argumentName()], operand.I32(s.value))
			a.JNE(other)
		}
		code, _ := withMasks(v.body)
		if widest == ymm && k.groupSize() == 1 {
			wide := a.label("wide")
			a.CMPQ(stride, operand.I32(8*ymm.lanes))
			a.JGE(wide)
			a.sweep(code, xmm, 1)
			a.RET()
			a.Label(string(wide))
		}
		n := versionVectors
		for !a.fits(code, widest, n) {
			n /= 2
		}
		a.sweep(code, widest, n)
		a.VZEROUPPER()
		a.JMP(general)
		a.Label(string(other))
	}
	a.Label(string(general))
}

// fits reports whether the registers suffice for n vectors at once.
func (a *assembler) fits(code []*instr, s shape, n int) bool {
	return n == 1 || newEmitter(a, s).allocate(unroll(code, n)).spilled <= mostSpilled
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
