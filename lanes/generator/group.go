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
	return acrossVectors(unroll(code, n), 1)
}

// acrossVectors finds the neighbours in interleaved code whose vectors hold one
// or two lanes each, so that a group spans several.
func acrossVectors(code []*instr, lanes int) []*instr {
	var group []*instr
	return rewrite(code, func(in *instr) (moves []*instr) {
		if in.op != opNeighbour {
			return []*instr{in}
		}
		if group = append(group, in); len(group)*lanes < groupLanes {
			return nil
		}
		holding := func(lane int) *value { return group[lane%groupLanes/lanes].args[0] }
		// All vectors read before any writes, for one may overwrite what it passes on.
		for i := range group {
			first := i*lanes + int(in.args[1].bits)
			read := &instr{op: opMove, dst: &value{kind: float}, args: []*value{holding(first)}}
			if first%lanes != 0 {
				read.op, read.args = opStraddle, append(read.args, holding(first+1))
			}
			moves = append(moves, read)
		}
		for i, to := range group {
			moves = append(moves, &instr{op: opMove, dst: to.dst, args: []*value{moves[i].dst}})
		}
		group = nil
		return moves
	})
}
