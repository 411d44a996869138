package main

import (
	"cmp"
	"slices"
)

// A life is the stretch of the code in which a value must be kept. An
// instruction reads at an even position and writes at the next one.
type life struct {
	value      *value
	start, end int
	// weight estimates how often the value is read or written.
	weight float64
	// partners are the values whose register would save a move.
	partners []*life
	register int
}

// inMemory is the register of a value that lives on the stack.
const inMemory = -1

// These guess how often a loop runs. It is a long one where versions take the short ones.
const shortTrips, longTrips = 5, 25

// lives finds each value's life.
type lives struct {
	of       map[*value]*life
	ordered  []*life
	position int
	trips    float64
}

// An allocation gives each value a register or none.
type allocation struct {
	of map[*value]*life
	// spilled is the share of the reads and writes of vectors that go to the stack.
	spilled float64
}

// allocate gives out registers, first to the values that are used most densely.
func allocate(code []*instr, integers, vectors int, trips float64) allocation {
	all := lives{of: map[*value]*life{}, trips: trips}
	all.scan(code, 1)
	density := func(l *life) float64 { return l.weight / float64(l.end-l.start+1) }
	byNeed := slices.Clone(all.ordered)
	slices.SortStableFunc(byNeed, func(a, b *life) int { return cmp.Compare(density(b), density(a)) })

	// Which values fit is a matter of counting those alive at each position. In
	// order of birth, those that fit then always find a free register.
	var total, spilled float64
	for _, file := range []struct {
		vector bool
		size   int
	}{{false, integers}, {true, vectors}} {
		alive := make([]int, all.position+1)
		for _, l := range byNeed {
			if l.value.kind.isVector() != file.vector {
				continue
			}
			span := alive[l.start : l.end+1]
			if slices.Max(span) == file.size {
				l.register = inMemory
			}
			for i := 0; l.register != inMemory && i < len(span); i++ {
				span[i]++
			}
		}
		assign(all.ordered, file.vector, file.size)
	}
	for _, l := range all.ordered {
		if l.value.kind.isVector() {
			if total += l.weight; l.register == inMemory {
				spilled += l.weight
			}
		}
	}
	return allocation{all.of, spilled / total}
}

func assign(byBirth []*life, vector bool, size int) {
	freeFrom := make([]int, size)
	for _, l := range byBirth {
		if l.value.kind.isVector() != vector || l.register == inMemory {
			continue
		}
		l.register = slices.IndexFunc(freeFrom, func(position int) bool { return position <= l.start })
		for _, p := range l.partners {
			if p.value.kind.isVector() == vector && p.register != inMemory && freeFrom[p.register] <= l.start {
				l.register = p.register
				break
			}
		}
		freeFrom[l.register] = l.end + 1
	}
}

func (all *lives) scan(code []*instr, weight float64) {
	for _, in := range code {
		all.position += 2
		var read []*life
		for _, v := range in.args {
			if l := all.touch(v, all.position, weight); l != nil {
				read = append(read, l)
			}
		}
		if l := all.touch(in.dst, all.position+1, weight); l != nil && l.partners == nil {
			l.partners = read
		}
		if in.op == opLoop {
			all.loop(in, weight*all.trips)
		} else {
			all.scan(in.body, weight)
			all.scan(in.orElse, weight)
		}
	}
}

// loop keeps whatever the loop uses from before it alive to its end.
func (all *lives) loop(in *instr, weight float64) {
	head := all.position + 1
	all.scan(in.body, weight)
	all.position += 2
	all.touch(in.dst, all.position, 2*weight)
	all.touch(in.args[1], all.position, weight/2)
	all.touch(in.args[2], all.position, weight/2)
	for _, l := range all.ordered {
		if l.start <= head && l.end > head {
			l.end = all.position
		}
	}
}

func (all *lives) touch(v *value, position int, weight float64) *life {
	if v == nil || v.constant || v.rows > 0 {
		return nil
	}
	l := all.of[v]
	if l == nil {
		l = &life{value: v, start: position}
		all.of[v], all.ordered = l, append(all.ordered, l)
	}
	l.end, l.weight = position, l.weight+weight
	return l
}
