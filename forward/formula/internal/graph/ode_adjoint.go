package graph

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A smoothSystem has a gradient: that of its accepted steps, with their lengths held fixed.
type smoothSystem struct {
	*system
	// initialSlopes is the pullback of the seeds through the initial values, to the arguments.
	initialSlopes []*Node
	// curvatures is the pullback of the directions through the slopes by the states. An
	// implicit step needs it, since that depends on the Jacobian.
	directions, curvatures []*Node
}

// withAdjoint returns the system with its rule, if its body has the derivatives for one.
func (s *system) withAdjoint(h *Graph) routine {
	if s.slopes == nil {
		return s
	}
	smooth := &smoothSystem{system: s, initialSlopes: h.Pullback(s.initial, s.seeds, s.arguments), directions: inputsLike(s.variables)}
	smooth.curvatures = h.Pullback(s.slopes[:len(s.variables)], smooth.directions, slices.Concat(s.variables, s.arguments))
	if smooth.initialSlopes == nil || smooth.curvatures == nil {
		return s
	}
	return smooth
}

func (s *smoothSystem) pullback(g *Graph, n, adjoint *Node) []*Node {
	return g.split(g.call(systemAdjoint{s}, totalLength(n.args), Reals, append(slices.Clip(n.args), adjoint)...), n.args)
}

// A systemAdjoint takes a system's arguments and the adjoint of its solution, and gives theirs, end to end.
type systemAdjoint struct{ s *smoothSystem }

func (a systemAdjoint) cost() (work, scratch int) {
	work, scratch = a.s.cost()
	return 3 * work, 4 * scratch
}

// A rewinder solves a system while it tapes the steps, and then carries adjoints back over them.
type rewinder struct {
	*stepper
	// tape holds the states and the length of each step that some lane accepted, and methods its method.
	tape    []float64
	methods []float64
	before  *lanes.Mat

	// total holds the adjoints of the states and then of the arguments. So do the others:
	// parts what each stage of a step adds, after total itself, and sum all of those.
	total, sum, seed, mask, none *lanes.Mat
	parts                        stages
	ones                         lanes.Vec
	slopesInto                   func(dst *lanes.Mat)

	// These serve implicit steps.
	solved             stages
	direction, curved  *lanes.Mat
	transposedJacobian *lanes.Mat
	curvaturesInto     func(dst *lanes.Mat)
}

func (a systemAdjoint) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	s, adjoint := a.s, args[len(args)-1]
	r := s.newRewinder(args, dst.Width())
	initialInto := s.memory(r.y, args).with(s.seeds, r.total).compile(r.width, s.initialSlopes)
	ends := make([]int, s.rounds+1)
	return func() {
		r.tape, r.methods = r.tape[:0], r.methods[:0]
		r.start()
		copy(r.before.Flat(), r.y.Flat())
		for round := range s.rounds {
			r.advance(round)
			ends[round+1] = len(r.methods)
		}
		clear(r.total.Flat())
		for round := s.rounds - 1; round >= 0; round-- {
			s.visit(round, r.total, adjoint, func(state, solution lanes.Vec) { lanes.Add(state, state, solution) })
			for step := ends[round+1] - 1; step >= ends[round]; step-- {
				r.rewind(step)
			}
		}
		initialInto(dst)
		lanes.Add(dst.Flat(), dst.Flat(), r.total.Flat()[len(r.y.Flat()):])
	}
}

func (s *smoothSystem) newRewinder(args []*lanes.Mat, block int) *rewinder {
	t := s.newStepper(args, block)
	rows := s.size + totalLength(s.arguments)
	adjoints := func() *lanes.Mat { return lanes.NewMat(rows, t.width) }
	r := &rewinder{
		stepper: t, before: t.y.Clone(), direction: t.y.Clone(), ones: lanes.NewVec(t.width, 1),
		sum: adjoints(), seed: adjoints(), mask: adjoints(), none: adjoints(), curved: adjoints(),
		parts: newStages(len(dormandPrince)+1, rows, t.width), solved: newStages(len(rodasA), s.size, t.width),
	}
	r.total, t.judged = r.parts.one[0], r.record
	r.slopesInto = s.memory(t.point, args).with(s.seeds, r.seed).compile(t.width, s.slopes)
	r.curvaturesInto = s.memory(t.y, args).with(s.seeds, r.seed).with(s.directions, r.direction).compile(t.width, s.curvatures)
	return r
}

// record tapes the step that has just been judged, with a length of 0 in the lanes that did not take it.
func (r *rewinder) record(method float64) {
	if slices.Contains(r.clock.Taken, 1) {
		r.tape, r.methods = append(append(r.tape, r.before.Flat()...), r.clock.Step...), append(r.methods, method)
		steps := r.tape[len(r.tape)-r.width:]
		lanes.Mul(steps, steps, r.clock.Taken)
		copy(r.before.Flat(), r.y.Flat())
	}
}

// rewind carries the adjoints from the end of a taped step to its start.
func (r *rewinder) rewind(step int) {
	taped := r.tape[step*(r.size+1)*r.width:]
	copy(r.clock.Step, taped[copy(r.y.Flat(), taped):])
	clear(r.sum.Flat())
	if r.methods[step] == kernel.Explicit {
		r.rewindExplicit()
	} else {
		r.rewindImplicit()
	}
	r.parts.add(r.sum, r.sum, r.ones, everyPart)
	kernel.Tile(r.mask, r.clock.Step)
	lanes.Either(r.total.Flat(), r.mask.Flat(), r.sum.Flat(), r.total.Flat())
}

// reversed returns, for each stage from the last back, its weights in the rows of the tableau from the last back.
func (a tableau) reversed() (back tableau) {
	for stage := len(a) - 1; stage >= 0; stage-- {
		var weights []float64
		for _, row := range slices.Backward(a[stage:]) {
			weights = append(weights, row[stage])
		}
		back = append(back, weights)
	}
	return back
}

var (
	dormandPrinceBack, rodasABack, rodasCBack = dormandPrince.reversed(), rodasA.reversed(), rodasC.reversed()
	everyPart                                 = lanes.NewVec(len(dormandPrince)+1, 1)
)

// pullStage sets the next part to the pullback of the seed through the rates of a stage.
func (r *rewinder) pullStage(increments *stages, a tableau, scale lanes.Vec, stage int) {
	if stage == 0 {
		copy(r.point.Flat(), r.y.Flat())
	} else {
		increments.add(r.point, r.y, scale, a[stage-1])
	}
	r.slopesInto(r.parts.one[len(a)-stage])
}

func (r *rewinder) rewindExplicit() {
	last := len(dormandPrince) - 1
	r.ratesAtY(r.slopes.one[0])
	r.explicitStages(dormandPrince[:last-1])
	for done, weights := range dormandPrinceBack {
		r.parts.add(r.seed, r.none, r.clock.Step, weights)
		r.pullStage(&r.slopes, dormandPrince, r.clock.Step, last-done)
	}
}

func (r *rewinder) rewindImplicit() {
	r.implicitStages()
	m, n, last := r.implicit, r.size, len(rodasA)-1
	if r.transposedJacobian == nil {
		r.transposedJacobian = m.jacobian.Clone()
	}
	for at := range n * n {
		copy(r.transposedJacobian.Row(at), m.jacobian.Row(at%n*n+at/n))
	}
	kernel.FactorShifted(m.lu, r.transposedJacobian, m.shift, n)
	seed := r.seed.Slice(0, n)
	for done, weights := range rodasABack {
		r.parts.add(r.seed, r.none, r.ones, weights)
		if done > 0 {
			r.solved.add(seed, seed, m.overStep, rodasCBack[done-1])
		}
		kernel.SolveFactored(seed, m.lu)
		copy(r.solved.one[done].Flat(), seed.Flat())
		r.pullStage(&m.u, rodasA, r.ones, last-done)

		copy(r.direction.Flat(), m.u.one[last-done].Flat())
		r.curvaturesInto(r.curved)
		lanes.Add(r.sum.Flat(), r.sum.Flat(), r.curved.Flat())
	}
}
