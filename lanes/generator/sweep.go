package main

import (
	"fmt"
	"go/token"
	"slices"
)

const (
	// mostVectors is how many vectors a loop interleaves, registers permitting.
	mostVectors = 4
	// versionVectors is the same for a version, whose rows give it more to interleave.
	versionVectors = 2
	// mostSpilled is the share of stack traffic at which fewer vectors are faster.
	mostSpilled = 0.04
)

// A function is one path of a kernel, while it is being written.
type function struct {
	machine
	path
	labels, frame int
	trips         float64
}

// writeFunctions writes every kernel of a file for each of a machine's paths.
func writeFunctions(m machine, f *file, paths ...path) error {
	for _, k := range f.kernels {
		for _, p := range paths {
			if err := (&function{machine: m, path: p, trips: shortTrips}).write(k); err != nil {
				return fmt.Errorf("%s: %w", k.name, err)
			}
		}
	}
	return nil
}

// write takes whole vectors first, and then goes lane by lane.
func (f *function) write(k *kernel) error {
	code, err := withMasks(k.body)
	if err != nil {
		return err
	}
	f.begin(k.name+f.name, arguments(k))
	// The wrappers keep narrow blocks from a path whose vectors hold more than a group.
	if f.vectors[0].lanes <= groupLanes && k.groupSize() == 1 {
		f.loneLane(k)
	}
	if f.versions(k); len(k.versions) > 0 {
		f.trips = longTrips
	}
	narrow := f.label("narrow")
	f.jumpUnlessRemaining(groupLanes, narrow)
	for n, widest := mostVectors, f.vectors[0]; n*widest.lanes >= groupLanes && n > 0; n /= 2 {
		if f.fits(code, widest, n) {
			f.sweep(code, widest, n)
		}
	}
	for _, narrower := range f.vectors[1:] {
		f.sweep(code, narrower, 1)
	}
	f.leaveVectors()
	f.mark(narrow)
	if k.groupSize() == 1 {
		f.sweep(code, f.single, 1)
	}
	f.leave()
	f.end(f.frame)
	return nil
}

// loneLane takes a block of one lane, which is how a single replicate runs.
func (f *function) loneLane(k *kernel) {
	wide := f.label("wide")
	f.jumpIfWidth(2, wide)
	for _, v := range append(slices.Clip(k.versions), version{body: k.body}) {
		other := f.label("other")
		for _, s := range v.sizes {
			f.jumpUnlessSize(s, other)
		}
		f.emit(alone(v.body), f.single, 1)
		f.leave()
		f.mark(other)
	}
	f.mark(wide)
}

// versions lets the version for the sizes at hand, if there is one, take the bulk
// of a block. The general code takes whatever is left.
func (f *function) versions(k *kernel) {
	general, widest := f.label("general"), f.vectors[0]
	for _, v := range k.versions {
		other := f.label("other")
		for _, s := range v.sizes {
			f.jumpUnlessSize(s, other)
		}
		code, _ := withMasks(v.body)
		n := versionVectors
		for !f.fits(code, widest, n) {
			n /= 2
		}
		f.sweep(code, widest, n)
		f.leaveVectors()
		f.jump(general)
		f.mark(other)
	}
	f.mark(general)
}

// fits reports whether the registers suffice for n vectors at once, or there is no taking fewer.
func (f *function) fits(code []*instr, s shape, n int) bool {
	return n == 1 || n*s.lanes == groupLanes || f.layOut(f.interleave(code, s, n), s).spilled <= mostSpilled
}

func (f *function) layOut(code []*instr, s shape) *layout {
	return &layout{shape: s, allocation: allocate(code, s.integers, s.vectors, f.trips), slots: map[*value]int{}}
}

// sweep repeats code over n vectors at a time, as long as that many remain.
func (f *function) sweep(code []*instr, s shape, n int) {
	f.comment(fmt.Sprintf("%d × %d lanes at a time", n, s.lanes))
	next, done := f.label("lanes"), f.label("done")
	f.mark(next)
	f.jumpUnlessRemaining(n*s.lanes, done)
	f.emit(code, s, n)
	f.advance(n * s.lanes)
	f.jump(next)
	f.mark(done)
}

// emit writes code once, for n vectors.
func (f *function) emit(code []*instr, s shape, n int) {
	code = f.interleave(code, s, n)
	l := f.layOut(code, s)
	f.block(f.emitter(code, l), code)
	f.frame = max(f.frame, l.used)
}

func (f *function) block(e emitter, code []*instr) {
	for _, in := range code {
		switch in.op {
		case opLoop:
			f.loop(e, in)
		case opBranch:
			f.branch(e, in)
		case opIfSome:
			done := f.label("none")
			e.jumpIfNone(in.args, done)
			f.block(e, in.body)
			e.mark(done)
		default:
			e.instruction(in)
		}
	}
}

func (f *function) loop(e emitter, in *instr) {
	again, done := f.label("loop"), f.label("end")
	e.instruction(&instr{op: opMove, dst: in.dst, args: in.args[:1]})
	e.jumpIf(in.dst, token.GEQ, in.args[1], done)
	e.mark(again)
	f.block(e, in.body)
	e.increase(in.dst, in.args[2])
	e.jumpIf(in.dst, token.LSS, in.args[1], again)
	e.mark(done)
}

var opposite = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func (f *function) branch(e emitter, in *instr) {
	orElse, done := f.label("else"), f.label("end")
	e.jumpIf(in.args[0], opposite[in.relation], in.args[1], orElse)
	f.block(e, in.body)
	if in.orElse != nil {
		f.jump(done)
	}
	e.mark(orElse)
	if in.orElse != nil {
		f.block(e, in.orElse)
		e.mark(done)
	}
}

func (f *function) label(name string) label {
	f.labels++
	return label(fmt.Sprint(name, f.labels))
}
