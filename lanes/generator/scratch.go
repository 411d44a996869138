package main

import (
	"maps"
	"slices"
)

// A cell is a place in scratch that is known while compiling.
type cell struct {
	base *value
	row  int
}

// forwardScratch hands what is stored in scratch straight to the loads that follow.
// If no load is left, the stores go too.
func forwardScratch(code []*instr) []*instr {
	f := forwarding{writes: map[*value]int{}, replaced: map[*value]*value{}}
	for in := range walk(code) {
		f.writes[in.dst]++
	}
	code = f.block(code, map[cell]*value{})
	if touchesScratch(code, opLoad) {
		return code
	}
	return rewrite(code, func(in *instr) []*instr {
		return slices.DeleteFunc([]*instr{in}, func(in *instr) bool { return in.onScratch(opStore) })
	})
}

type forwarding struct {
	writes   map[*value]int
	replaced map[*value]*value
}

func (f forwarding) block(code []*instr, stored map[cell]*value) (out []*instr) {
	for _, in := range code {
		for i, v := range in.args {
			if f.replaced[v] != nil {
				in.args[i] = f.replaced[v]
			}
		}
		switch {
		case in.isControl():
			if touchesScratch([]*instr{in}, opStore) {
				clear(stored)
			}
			in.body, in.orElse = f.block(in.body, maps.Clone(stored)), f.block(in.orElse, maps.Clone(stored))
		case in.onScratch(opLoad) && stored[in.cell()] != nil:
			f.replaced[in.dst] = stored[in.cell()]
			continue
		case in.onScratch(opStore):
			maps.DeleteFunc(stored, func(c cell, _ *value) bool { return c.base != in.cell().base || c == in.cell() })
			if in.cell().base != nil && f.writes[in.args[2]] <= 1 {
				stored[in.cell()] = in.args[2]
			}
		}
		out = append(out, in)
	}
	return out
}

func (in *instr) onScratch(op opcode) bool { return in.op == op && in.args[0].param.name == "scratch" }

// cell returns the place of a load or a store, with no base if that is not known.
func (in *instr) cell() cell {
	if offset := in.args[1]; offset.is(0) || offset.rows > 0 {
		return cell{in.args[0], offset.rows}
	}
	return cell{}
}

func touchesScratch(code []*instr, op opcode) bool {
	for in := range walk(code) {
		if in.onScratch(op) {
			return true
		}
	}
	return false
}
