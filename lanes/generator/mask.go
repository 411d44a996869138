package main

import (
	"errors"
	"slices"
)

// worthSkipping is the number of instructions from which it pays to test
// whether any lane takes a branch, at the risk of a wrong prediction.
const worthSkipping = 12

// A masking turns branches that differ between lanes into masked assignments.
type masking struct {
	// born holds the mask under which each value was first written.
	born map[*value]*value
	err  error
}

func withMasks(code []*instr) ([]*instr, error) {
	m := masking{born: map[*value]*value{}}
	code = m.block(code, nil)
	return coalesce(code), m.err
}

// block rewrites code to change only the lanes of active, or all lanes if that is nil.
func (m *masking) block(code []*instr, active *value) (out []*instr) {
	derive := func(op opcode, k kind, args ...*value) *value {
		out = append(out, &instr{op: op, dst: &value{kind: k}, args: args})
		return out[len(out)-1].dst
	}
	for _, original := range code {
		in := *original
		born, reassigned := m.born[in.dst]
		if in.dst != nil && !reassigned {
			m.born[in.dst] = active
		}
		switch {
		case in.op == opWhere:
			taken := in.args[0]
			if active != nil {
				taken = derive(opAnd, mask, taken, active)
			}
			out = append(out, skippable(m.block(in.body, taken), taken)...)
			continue
		case in.isControl():
			in.body, in.orElse = m.block(in.body, active), m.block(in.orElse, active)
		case in.op == opStore && active != nil:
			old := derive(opLoad, float, in.args[:2]...)
			in.args = []*value{in.args[0], in.args[1], derive(opPick, float, active, in.args[2], old)}
		case reassigned && born != active && in.dst.kind == integer:
			m.err = errors.New("all lanes share an int, so a branch that differs between lanes cannot assign it")
		case reassigned && born != active:
			in.op, in.args = opPick, []*value{active, in.args[0], in.dst}
		}
		out = append(out, &in)
	}
	return out
}

func skippable(code []*instr, active *value) []*instr {
	if len(code) < worthSkipping && !slices.ContainsFunc(code, (*instr).isControl) {
		return code
	}
	return []*instr{{op: opIfSome, args: []*value{active}, body: code}}
}
