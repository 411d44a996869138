package main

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
