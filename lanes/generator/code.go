package main

import (
	"go/token"
	"iter"
	"math"
)

// A kind is the type of a value.
type kind int

const (
	integer kind = iota // an int, the same in all lanes
	pointer             // an address within a parameter
	float               // a float64 for each lane
	word                // a uint64 for each lane
	mask                // a bool for each lane
)

func (k kind) isVector() bool { return k >= float }

// A value is a constant, or what an instruction defines. Only a variable that a
// loop or a branch assigns is written more than once, and then by a move.
type value struct {
	kind kind
	// uniform values are the same in all lanes, so all vectors share one register.
	uniform  bool
	constant bool
	bits     uint64 // of a constant
	param    *param // that a pointer points into, or that an int is or measures
	// rows is above 0 for the offset of that row of a Mat, which needs no register.
	rows int
}

var rowOffsets = map[int]*value{}

// rowsApart returns the number of bytes between rows of a Mat that are n apart.
func rowsApart(n int) *value {
	if rowOffsets[n] == nil {
		rowOffsets[n] = &value{kind: integer, uniform: true, rows: n}
	}
	return rowOffsets[n]
}

var rowStride = rowsApart(1)

func constantOf(k kind, bits uint64) *value {
	return &value{kind: k, uniform: true, constant: true, bits: bits}
}

func intConstant(n int) *value       { return constantOf(integer, uint64(n)) }
func floatConstant(x float64) *value { return constantOf(float, math.Float64bits(x)) }

func (v *value) is(bits uint64) bool { return v.constant && v.bits == bits }

// An opcode is what an instruction does. The kinds of its values say to what.
type opcode int

const (
	opArgument opcode = iota // the parameter; for a Vec or a Mat, the address of this lane's part
	opLength                 // the parameter's rows or length
	opLoad                   // args[0][args[1]], with the offset in bytes
	opStore                  // args[0][args[1]] = args[2]
	opMove                   // also reads a float's bits as a word, and back
	opToFloat                // of an integer
	opAdd
	opSub
	opMul
	opDiv
	opFMA        // args[0]·args[1] + args[2], rounded once
	opNegatedFMA // args[2] - args[0]·args[1], rounded once
	opSqrt
	opFloor
	opLesser  // args[0] < args[1] ? args[0] : args[1]
	opGreater // args[0] > args[1] ? args[0] : args[1]
	opAnd
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opRotateLeft
	opNeighbour // args[0] of the lane that is args[1] further round its group
	opStraddle  // the upper lane of args[0], then the lower lane of args[1]
	opCompare   // by relation
	opPick      // args[0] ? args[1] : args[2]
	opRequire   // args[0] == args[1], where args[0] is the length of param
	opLoop      // body for dst from args[0] up to args[1], in steps of args[2]
	opBranch    // body if the integers args[0] and args[1] are in relation, else orElse
	opWhere     // body in the lanes where args[0] holds
	opIfSome    // body in all lanes, unless no lane of any of args holds
)

// An instr is one instruction. Loops and branches hold their own instructions.
type instr struct {
	op           opcode
	dst          *value
	args         []*value
	param        *param
	relation     token.Token
	body, orElse []*instr
	// vector says which of the interleaved vectors a load or a store touches.
	vector int
}

func (in *instr) isControl() bool { return in.op >= opLoop }

// walk yields every instruction, each before those that it holds.
func walk(code []*instr) iter.Seq[*instr] {
	return func(yield func(*instr) bool) { visit(code, yield) }
}

func visit(code []*instr, yield func(*instr) bool) bool {
	for _, in := range code {
		if !yield(in) || !visit(in.body, yield) || !visit(in.orElse, yield) {
			return false
		}
	}
	return true
}
