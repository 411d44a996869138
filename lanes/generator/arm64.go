package main

import (
	"fmt"
	"slices"
	"strings"
)

// Go keeps R27 for its assembler and R28 to R30 for itself, and macOS keeps R18.
const (
	// armLane is the first lane of the present vector, and armStride the width of the block, in bytes.
	armLane, armStride = "R2", "R3"
	// armPool points poolOrigin bytes into the constants.
	armPool = "R4"
	// A load of two registers reaches this many bytes either way.
	poolOrigin = 1024
	// Slots start here, aligned, above the return address.
	firstSlot = 16
	// armSpareVectors is the number of vector registers that carry values from memory.
	armSpareVectors = 3
)

var (
	// armSpare carries constants and values that live on the stack.
	armSpare    = []string{"R0", "R1"}
	armIntegers = strings.Fields("R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15 R16 R17 R19 R20 R21 R22 R23 R24 R25 R26")

	neonVector = shape{2, 16, len(armIntegers), 32 - armSpareVectors}
	// neonScalar leaves anything in the upper half of a register.
	neonScalar = shape{1, 8, len(armIntegers), 32 - armSpareVectors}

	neon = path{"NEON", []shape{neonVector}, neonScalar}
)

// An armMachine writes the functions of one file.
type armMachine struct {
	functions strings.Builder
	constants []uint64
	// The rest belongs to the function being written.
	name      string
	arguments []argument
	body      strings.Builder
}

func armAssembly(f *file) (string, error) {
	m := &armMachine{constants: []uint64{0}}
	if err := writeFunctions(m, f, neon); err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString("//go:build !purego\n\n#include \"textflag.h\"\n#include \"neon.h\"\n\n")
	for i, bits := range m.constants {
		fmt.Fprintf(&text, "CONSTANT(%d, %#016x)\n", 32*i, bits)
	}
	fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 32*len(m.constants))
	return text.String() + m.functions.String(), nil
}

// do writes an instruction. As in Go's assembler, the destination comes last.
func (m *armMachine) do(format string, operands ...any) {
	fmt.Fprintf(&m.body, "\t"+format+"\n", operands...)
}

func (m *armMachine) begin(name string, args []argument) {
	m.name, m.arguments = name, args
	m.body.Reset()
	m.do("MOVD ZR, %s", armLane)
	m.do("MOVD %s, %s", m.argument("width"), armStride)
	m.do("LSL $3, %s", armStride)
	m.do("MOVD $constants<>+%d(SB), %s", poolOrigin, armPool)
}

func (m *armMachine) end(frame int) {
	if frame > 0 {
		// The frame's size counts from 8(RSP).
		frame += firstSlot - 8
	}
	fmt.Fprintf(&m.functions, "\nTEXT ·%s(SB), $%d-%d\n%s", m.name, frame, 8*len(m.arguments), &m.body)
}

func (m *armMachine) comment(text string) { m.do("// %s", text) }
func (m *armMachine) mark(here label)     { fmt.Fprintf(&m.body, "%s:\n", here) }
func (m *armMachine) jump(to label)       { m.do("B %s", to) }
func (m *armMachine) leave()              { m.do("RET") }
func (m *armMachine) leaveVectors()       {}
func (m *armMachine) advance(lanes int)   { m.do("ADD $%d, %s", 8*lanes, armLane) }

func (m *armMachine) jumpUnlessSize(s size, to label) {
	m.do("MOVD %s, %s", m.argument(s.argumentName()), armSpare[0])
	m.do("CMP $%d, %s", s.value, armSpare[0])
	m.do("BNE %s", to)
}

func (m *armMachine) jumpIfWidth(atLeast int, to label) {
	m.do("CMP $%d, %s", 8*atLeast, armStride)
	m.do("BGE %s", to)
}

func (m *armMachine) jumpUnlessRemaining(lanes int, to label) {
	m.do("ADD $%d, %s, %s", 8*lanes, armLane, armSpare[0])
	m.do("CMP %s, %s", armStride, armSpare[0])
	m.do("BGT %s", to)
}

func (m *armMachine) argument(name string) string {
	return fmt.Sprintf("%s+%d(FP)", name, 8*slices.IndexFunc(m.arguments, func(a argument) bool { return a.name == name }))
}

// constant returns memory that holds bits four times, enough for two vectors.
func (m *armMachine) constant(bits uint64) string {
	if !slices.Contains(m.constants, bits) {
		m.constants = append(m.constants, bits)
	}
	return fmt.Sprintf("%d(%s)", 32*slices.Index(m.constants, bits)-poolOrigin, armPool)
}
