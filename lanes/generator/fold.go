package main

import "slices"

// foldableLoads finds the loads that the one instruction that reads them can make
// itself, which saves an instruction. Only arithmetic on lanes lies between the
// two, so neither the memory nor the registers of its address change.
func foldableLoads(code []*instr) map[*value]*instr {
	mentions, folded := countMentions(code), map[*value]*instr{}
	foldIn(code, mentions, folded)
	return folded
}

func foldIn(block []*instr, mentions map[*value]int, folded map[*value]*instr) {
	var waiting []*instr
	for _, in := range block {
		switch {
		case in.dst == nil || !in.dst.kind.isVector():
			waiting = nil
			foldIn(in.body, mentions, folded)
			foldIn(in.orElse, mentions, folded)
		case in.op == opLoad && !in.dst.uniform && mentions[in.dst] == 2:
			waiting = append(waiting, in)
		case slices.Contains([]opcode{opAdd, opSub, opMul, opDiv, opFMA, opNegatedFMA}, in.op):
			// An instruction has room for one address.
			if i := slices.IndexFunc(waiting, func(load *instr) bool { return slices.Contains(in.args, load.dst) }); i >= 0 {
				folded[waiting[i].dst] = waiting[i]
			}
		}
	}
}
