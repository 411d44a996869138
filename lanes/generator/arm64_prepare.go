package main

import (
	"math/bits"
	"slices"
)

// interleave first writes out what an x86 instruction does in passing. The
// vectors then share that work, and the allocator sees the registers it takes.
func (m *armMachine) interleave(code []*instr, s shape, n int) []*instr {
	code = withAddresses(code, s)
	if s == neonVector {
		code = rewrite(rewrite(code, accumulateInPlace), loadConstants)
	}
	return acrossVectors(unroll(code, n), s.lanes)
}

// withAddresses computes the addresses that a load or a store cannot hold. A
// row's address comes from the one before where that saves a multiplication.
func withAddresses(block []*instr, s shape) (out []*instr) {
	type row struct {
		number  int
		address *value
	}
	last := map[*value]row{}
	for _, original := range block {
		in := *original
		in.body, in.orElse = withAddresses(in.body, s), withAddresses(in.orElse, s)
		if (in.op == opLoad || in.op == opStore) && !addressFits(&in, s) {
			base, offset := in.args[0], in.args[1]
			address := &value{kind: pointer, uniform: true}
			switch before := last[base]; {
			case offset.rows > 0 && offset.rows == before.number:
				address = before.address
			case before.number > 0 && isPowerOfTwo(offset.rows-before.number):
				out = append(out, &instr{op: opAdd, dst: address, args: []*value{before.address, rowsApart(offset.rows - before.number)}})
			default:
				out = append(out, &instr{op: opAdd, dst: address, args: []*value{base, offset}})
			}
			last[base] = row{offset.rows, address}
			in.args = append([]*value{address, intConstant(0)}, in.args[2:]...)
		}
		if out = append(out, &in); in.isControl() {
			clear(last)
		}
	}
	return out
}

// addressFits reports whether a load or a store can add its offset itself. A scalar
// adds a constant or a register, a vector a constant, and a broadcast nothing.
func addressFits(in *instr, s shape) bool {
	offset := in.args[1]
	switch {
	case s == neonScalar:
		return offset.rows <= 1
	case in.op == opLoad && in.dst.uniform:
		return offset.is(0)
	}
	return offset.constant
}

func isPowerOfTwo(n int) bool { return n > 0 && bits.OnesCount(uint(n)) == 1 }

// accumulateInPlace moves an addend to where the result goes, as FMLA overwrites it.
func accumulateInPlace(in *instr) []*instr {
	if in.op != opFMA && in.op != opNegatedFMA || slices.Contains(in.args, in.dst) {
		return []*instr{in}
	}
	addend := &instr{op: opMove, dst: in.dst, args: in.args[2:]}
	in.args = []*value{in.args[0], in.args[1], in.dst}
	return []*instr{addend, in}
}
