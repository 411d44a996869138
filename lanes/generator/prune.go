package main

import "slices"

// work returns the part of a kernel's code that changes memory, ready for any path.
func work(code []*instr) []*instr { return sinkArguments(countInBytes(prune(code, opStore))) }

// prune returns the instructions with the given effect and those that they depend on.
func prune(code []*instr, effect opcode) []*instr {
	live := map[*value]bool{}
	var needed func(in *instr) bool
	needed = func(in *instr) bool {
		if in.isControl() {
			return slices.ContainsFunc(in.body, needed) || slices.ContainsFunc(in.orElse, needed)
		}
		return in.op == effect || live[in.dst]
	}
	for size := -1; size != len(live); {
		size = len(live)
		for in := range walk(code) {
			if needed(in) {
				for _, v := range in.args {
					live[v] = true
				}
			}
		}
	}
	return rewrite(code, func(in *instr) []*instr {
		if needed(in) {
			return []*instr{in}
		}
		return nil
	})
}

// rewrite replaces a copy of each instruction, inner ones first, by what change returns.
func rewrite(code []*instr, change func(*instr) []*instr) (changed []*instr) {
	for _, original := range code {
		in := *original
		in.body, in.orElse = rewrite(in.body, change), rewrite(in.orElse, change)
		changed = append(changed, change(&in)...)
	}
	return changed
}

// sinkArguments puts the reading of each argument just before its first use, so
// that it holds no register until then. A load waits only until the first store,
// which may be to the same memory.
func sinkArguments(code []*instr) (sunk []*instr) {
	waiting := map[*value]*instr{}
	var loads []*value
	var place func(v *value)
	place = func(v *value) {
		if in := waiting[v]; in != nil {
			delete(waiting, v)
			for _, arg := range in.args {
				place(arg)
			}
			sunk = append(sunk, in)
		}
	}
	for _, top := range code {
		if top.op == opArgument || top.op == opLength || top.op == opLoad && top.args[1].constant {
			if waiting[top.dst] = top; top.op == opLoad {
				loads = append(loads, top.dst)
			}
			continue
		}
		for in := range walk([]*instr{top}) {
			for _, v := range in.args {
				place(v)
			}
			for ; in.op == opStore && len(loads) > 0; loads = loads[1:] {
				place(loads[0])
			}
		}
		sunk = append(sunk, top)
	}
	return sunk
}

// countMentions counts the reads and writes of each value.
func countMentions(code []*instr) map[*value]int {
	mentions := map[*value]int{}
	for in := range walk(code) {
		mentions[in.dst]++
		for _, v := range in.args {
			mentions[v]++
		}
	}
	return mentions
}

// coalesce makes an instruction write straight into the variable that its
// result is moved to next, where nothing else reads that result.
func coalesce(code []*instr) []*instr {
	mentions := countMentions(code)
	join := func(block []*instr) (joined []*instr) {
		for i, in := range block {
			if v := in.args; in.op == opMove && i > 0 && mentions[v[0]] == 2 && v[0].uniform == in.dst.uniform {
				if last := joined[len(joined)-1]; last.dst == v[0] && last.dst.kind == in.dst.kind && !last.isControl() {
					last.dst = in.dst
					continue
				}
			}
			joined = append(joined, in)
		}
		return joined
	}
	return join(rewrite(code, func(in *instr) []*instr {
		in.body, in.orElse = join(in.body), join(in.orElse)
		return []*instr{in}
	}))
}
