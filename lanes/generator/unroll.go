package main

import "slices"

// unroll returns code for n vectors at once. Their instructions alternate, so
// that one vector's work hides another's latency, and they share loops and
// uniform values.
func unroll(code []*instr, n int) []*instr {
	copies := map[*value][]*value{}
	copyOf := func(v *value, i int) *value {
		if v == nil || v.uniform {
			return v
		}
		for len(copies[v]) <= i {
			copies[v] = append(copies[v], &value{kind: v.kind})
		}
		return copies[v][i]
	}
	return rewrite(code, func(in *instr) (out []*instr) {
		if in.op == opIfSome {
			active := in.args[0]
			in.args = nil
			for i := range n {
				in.args = append(in.args, copyOf(active, i))
			}
		}
		if in.isControl() || in.dst != nil && in.dst.uniform {
			return []*instr{in}
		}
		for i := range n {
			c := *in
			c.dst, c.args, c.vector = copyOf(in.dst, i), nil, i
			for _, v := range in.args {
				c.args = append(c.args, copyOf(v, i))
			}
			out = append(out, &c)
		}
		return out
	})
}

// loadConstants gives an instruction's constants registers, which interleaved
// vectors then share. A pick needs none for a zero.
func loadConstants(in *instr) (out []*instr) {
	in.args = slices.Clone(in.args)
	for i, v := range in.args {
		immediate := in.op == opPick && v.is(0) || i == 1 && slices.Contains([]opcode{opShiftLeft, opShiftRight, opRotateLeft}, in.op)
		if v.constant && v.kind.isVector() && in.op != opMove && !immediate {
			in.args[i] = &value{kind: v.kind, uniform: true}
			out = append(out, &instr{op: opMove, dst: in.args[i], args: []*value{v}})
		}
	}
	return append(out, in)
}
