package main

import "slices"

// groupLanes is the number of lanes within which neighbours lie: 256 bits, which
// x86 permutes in one instruction. Every path takes fewer than that singly.
const groupLanes = 4

// groupSize is the number of lanes that must step together.
func (k *kernel) groupSize() int {
	if k.has(opNeighbour) {
		return groupLanes
	}
	return 1
}

func (k *kernel) has(ops ...opcode) bool {
	for in := range walk(k.body) {
		if slices.Contains(ops, in.op) {
			return true
		}
	}
	return false
}

// inLockstep returns scalar code for the n lanes of a group. There a neighbour's
// value is just another variable.
func inLockstep(code []*instr, n int) []*instr {
	if n == 1 {
		return code
	}
	var group []*instr
	return rewrite(unroll(code, n), func(in *instr) (moves []*instr) {
		if in.op != opNeighbour {
			return []*instr{in}
		}
		if group = append(group, in); len(group) < n {
			return nil
		}
		// All lanes read before any writes, for a lane may overwrite what it passes on.
		for lane := range group {
			from := group[(lane+int(in.args[1].bits))%n]
			moves = append(moves, &instr{op: opMove, dst: &value{kind: float}, args: from.args[:1]})
		}
		for lane, to := range group {
			moves = append(moves, &instr{op: opMove, dst: to.dst, args: []*value{moves[lane].dst}})
		}
		group = nil
		return moves
	})
}
