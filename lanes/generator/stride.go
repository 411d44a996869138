package main

import "slices"

// countInBytes makes a loop whose counter only finds rows count their offsets
// instead, which saves a multiplication in each round.
func countInBytes(code []*instr) []*instr {
	reads := map[*value]int{}
	for in := range walk(code) {
		for _, v := range in.args {
			reads[v]++
		}
	}
	return rewrite(code, func(loop *instr) (out []*instr) {
		i := slices.IndexFunc(loop.body, func(in *instr) bool {
			return in.op == opMul && in.args[0] == loop.dst && in.args[1] == rowStride
		})
		if loop.op != opLoop || i < 0 || reads[loop.dst] > 1 {
			return []*instr{loop}
		}
		scaled := func(v *value) *value {
			if v.is(0) {
				return v
			}
			out = append(out, &instr{op: opMul, dst: &value{kind: integer, uniform: true}, args: []*value{v, rowStride}})
			return out[len(out)-1].dst
		}
		loop.dst, loop.args = loop.body[i].dst, []*value{scaled(loop.args[0]), scaled(loop.args[1]), rowStride}
		loop.body = slices.Delete(loop.body, i, i+1)
		return append(out, loop)
	})
}
