package main

import (
	"go/token"
	"slices"
)

// A builder appends instructions to nested blocks. It computes a uniform value
// once, in the outermost block that has its arguments.
type builder struct {
	blocks []*block
	depth  map[*value]int
	// changing holds the variables that an open loop or branch assigns.
	changing map[*value]bool
	// shifted holds the pointers that lie at a known offset from another: that one, and the offset.
	shifted map[*value][2]*value
}

type block struct {
	code  []*instr
	known map[signature]*value
}

// A signature identifies a computation.
type signature struct {
	op       opcode
	kind     kind
	args     [3]operandKey
	param    *param
	relation token.Token
}

// An operandKey identifies a constant by its bits, and any other value by its address.
type operandKey struct {
	value *value
	bits  uint64
}

func newBuilder() *builder {
	b := &builder{depth: map[*value]int{}, changing: map[*value]bool{}, shifted: map[*value][2]*value{}}
	b.blocks = []*block{{known: map[signature]*value{}}}
	return b
}

func (b *builder) code() []*instr { return b.blocks[0].code }

func (b *builder) level() int { return len(b.blocks) - 1 }

// nested returns the instructions that build appends.
func (b *builder) nested(build func()) []*instr {
	inner := &block{known: map[signature]*value{}}
	b.blocks = append(b.blocks, inner)
	build()
	b.blocks = b.blocks[:b.level()]
	return inner.code
}

func (b *builder) emit(in *instr) *value { return b.emitAt(b.level(), in) }

func (b *builder) emitAt(level int, in *instr) *value {
	b.blocks[level].code = append(b.blocks[level].code, in)
	if _, defined := b.depth[in.dst]; !defined {
		b.depth[in.dst] = level
	}
	return in.dst
}

// apply returns op of args, which has the kind of the last of them.
func (b *builder) apply(op opcode, args ...*value) *value {
	return b.pure(&instr{op: op, args: args}, args[len(args)-1].kind)
}

// pure returns the result of an instruction that depends on its arguments alone.
func (b *builder) pure(in *instr, k kind) *value {
	in.dst = &value{kind: k, param: in.param}
	in.dst.uniform = !slices.ContainsFunc(in.args, func(v *value) bool { return !v.uniform })
	if k == pointer && len(in.args) > 0 {
		in.dst.param = in.args[0].param
	}
	if !in.dst.uniform || slices.ContainsFunc(in.args, func(v *value) bool { return b.changing[v] }) {
		return b.emit(in)
	}
	level, key := 0, signature{op: in.op, kind: k, param: in.param, relation: in.relation}
	for i, v := range in.args {
		level, key.args[i] = max(level, b.depth[v]), operandKey{value: v}
		if v.constant {
			key.args[i] = operandKey{bits: v.bits}
		}
	}
	if b.blocks[level].known[key] == nil {
		b.blocks[level].known[key] = b.emitAt(level, in)
	}
	return b.blocks[level].known[key]
}

// reinterpret returns the bits of v as another kind.
func (b *builder) reinterpret(v *value, k kind) *value {
	if v.constant {
		return constantOf(k, v.bits)
	}
	return b.pure(&instr{op: opMove, args: []*value{v}}, k)
}

// snapshot returns what v holds now, safe from later assignments.
func (b *builder) snapshot(v *value) *value {
	if b.changing[v] {
		return b.apply(opMove, v)
	}
	return v
}
