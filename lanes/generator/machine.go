package main

import "go/token"

// A path is an instruction set, for which each kernel becomes a function in assembly.
type path struct {
	name string
	// vectors holds its shapes of several lanes, widest first.
	vectors []shape
	// single finishes a block of any width.
	single shape
}

// A shape is one way to hold lanes in registers.
type shape struct {
	lanes, bytes int
	// integers and vectors count the registers that the allocator may give out.
	integers, vectors int
}

// A label names a place in a function.
type label string

// A machine writes one family of processors' instructions for the loops over the lanes.
type machine interface {
	// begin starts a function at the first lane, and end gives it its bytes of stack.
	begin(name string, args []argument)
	end(frame int)
	comment(text string)
	mark(label)
	jump(label)
	leave()
	// leaveVectors follows the last use of vectors, before anything else runs.
	leaveVectors()
	jumpUnlessSize(size, label)
	jumpIfWidth(atLeast int, to label)
	jumpUnlessRemaining(lanes int, to label)
	advance(lanes int)
	// interleave returns code for n vectors at once, in the form that the machine's emitter takes.
	interleave(code []*instr, s shape, n int) []*instr
	emitter(code []*instr, l *layout) emitter
}

// An emitter writes the instructions of one sweep over the lanes.
type emitter interface {
	// instruction writes anything but a loop or a branch.
	instruction(*instr)
	mark(label)
	jumpIf(x *value, relation token.Token, y *value, to label)
	jumpIfNone(masks []*value, to label)
	increase(counter, by *value)
}

// A layout says where the values of one sweep live.
type layout struct {
	shape
	allocation
	slots map[*value]int
	// used is the number of bytes that the slots take.
	used int
}

// slot returns the place on the stack of a value that has no register.
func (l *layout) slot(v *value) int {
	if _, placed := l.slots[v]; !placed {
		l.slots[v] = l.used
		if l.used += 8; v.kind.isVector() {
			l.used += l.bytes - 8
		}
	}
	return l.slots[v]
}
