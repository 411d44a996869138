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

// A solver is a smooth system in one program, where its adjoint can find its stepper.
type solver struct {
	*smoothSystem
	stepper *stepper
}

func (s *smoothSystem) in(p *Program, n *Node) routine {
	p.solvers[n] = &solver{smoothSystem: s}
	return p.solvers[n]
}

func (s *solver) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	s.stepper = s.newStepper(args, dst.Width())
	return s.stepper.solveInto(dst)
}

func (s *smoothSystem) pullback(g *Graph, n, adjoint *Node) []*Node {
	return g.split(g.call(systemAdjoint{&solver{smoothSystem: s}}, totalLength(n.args), Reals, n, adjoint), n.args)
}

// A systemAdjoint takes a solution and its adjoint, and gives those of the system's arguments, end to end.
type systemAdjoint struct{ s *solver }

func (systemAdjoint) in(p *Program, n *Node) routine { return systemAdjoint{p.solvers[n.args[0]]} }

func (a systemAdjoint) cost() (work, scratch int) {
	work, scratch = a.s.cost()
	return 2 * work, 4 * scratch
}

func (a systemAdjoint) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	s, r := a.s, a.s.newRewinder()
	initialInto := s.memory(r.y, r.args).with(s.seeds, r.total).compile(r.width, s.initialSlopes)
	return func() {
		clear(r.total.Flat())
		for round := s.rounds - 1; round >= 0; round-- {
			s.visit(round, r.total, args[1], func(state, solution lanes.Vec) { lanes.Add(state, state, solution) })
			for step := r.tape.ends[round+1] - 1; step >= r.tape.ends[round]; step-- {
				r.rewind(step)
			}
		}
		initialInto(dst)
		lanes.Add(dst.Flat(), dst.Flat(), r.total.Flat()[len(r.y.Flat()):])
	}
}

// A tape holds the steps that some lane accepted. A nil tape records nothing.
type tape struct {
	// numbers holds the states before each step and then its length, which is 0 in the lanes that did not
	// take it. The states after the last step follow.
	numbers []float64
	methods []float64
	// ends counts the steps before each round, and then all.
	ends []int
}

func (k *tape) begin(t *stepper) {
	if k != nil {
		k.numbers, k.methods, k.ends = append(k.numbers[:0], t.y.Flat()...), k.methods[:0], append(k.ends[:0], 0)
	}
}

// record adds the step that has just been judged.
func (k *tape) record(t *stepper, method float64) {
	if k != nil && slices.Contains(t.clock.Taken, 1) {
		k.numbers, k.methods = append(k.numbers, t.clock.Step...), append(k.methods, method)
		steps := k.numbers[len(k.numbers)-t.width:]
		lanes.Mul(steps, steps, t.clock.Taken)
		k.numbers = append(k.numbers, t.y.Flat()...)
	}
}

func (k *tape) endRound() {
	if k != nil {
		k.ends = append(k.ends, len(k.methods))
	}
}

// A rewinder carries adjoints back over the steps that its stepper has taped.
type rewinder struct {
	*stepper
	// These hold adjoints of the states and then of the arguments: total those at the end of a
	// step, part what one of its stages adds, and sum those at its start.
	total, part, sum, mask *lanes.Mat
	// parts holds the states' rows of total, and of each stage's part from the last back.
	parts      stages
	seed       *lanes.Mat
	slopesInto func(dst *lanes.Mat)

	// These serve implicit steps.
	solved                        stages
	direction, transposedJacobian *lanes.Mat
	curvaturesInto                func(dst *lanes.Mat)
}

func (s *solver) newRewinder() *rewinder {
	t := s.stepper
	t.tape = new(tape)
	adjoints := func() *lanes.Mat { return lanes.NewMat(s.size+totalLength(s.arguments), t.width) }
	r := &rewinder{
		stepper: t, total: adjoints(), part: adjoints(), sum: adjoints(), mask: adjoints(), seed: t.y.Clone(), direction: t.y.Clone(),
		parts: newStages(len(dormandPrince)+1, s.size, t.width), solved: newStages(len(rodasA), s.size, t.width),
	}
	r.slopesInto = s.memory(t.point, t.args).with(s.seeds, r.seed).compile(t.width, s.slopes)
	r.curvaturesInto = s.memory(t.y, t.args).with(s.seeds, r.seed).with(s.directions, r.direction).compile(t.width, s.curvatures)
	return r
}

// rewind carries the adjoints from the end of a taped step to its start.
func (r *rewinder) rewind(step int) {
	taped := r.tape.numbers[step*(r.size+1)*r.width:]
	copy(r.clock.Step, taped[copy(r.y.Flat(), taped):])
	copy(r.sum.Flat(), r.total.Flat())
	copy(r.parts.one[0].Flat(), r.total.Flat())
	if r.tape.methods[step] == kernel.Explicit {
		r.rewindExplicit()
	} else {
		r.rewindImplicit()
	}
	kernel.Tile(r.mask, r.clock.Step)
	lanes.Either(r.total.Flat(), r.mask.Flat(), r.sum.Flat(), r.total.Flat())
}

// reversed returns, for each stage from the last back, its weights in the rows of the tableau from the last back.
func (a tableau) reversed() (back tableau) {
	for stage := range slices.Backward(a) {
		var weights []float64
		for _, row := range slices.Backward(a[stage:]) {
			weights = append(weights, row[stage])
		}
		back = append(back, weights)
	}
	return back
}

var dormandPrinceBack, rodasABack, rodasCBack = dormandPrince.reversed(), rodasA.reversed(), rodasC.reversed()

// pullStage adds the pullback of the seed through the rates of a stage.
func (r *rewinder) pullStage(increments *stages, a tableau, scale lanes.Vec, stage int) {
	if stage == 0 {
		copy(r.point.Flat(), r.y.Flat())
	} else {
		increments.add(r.point, r.y, scale, a[stage-1])
	}
	r.slopesInto(r.part)
	copy(r.parts.one[len(a)-stage].Flat(), r.part.Flat())
	lanes.Add(r.sum.Flat(), r.sum.Flat(), r.part.Flat())
}

func (r *rewinder) rewindExplicit() {
	last := len(dormandPrince) - 1
	r.ratesAtY(r.slopes.one[0])
	r.explicitStages(dormandPrince[:last-1])
	for done, weights := range dormandPrinceBack {
		r.parts.add(r.seed, r.zeros, r.clock.Step, weights)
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
	for done, weights := range rodasABack {
		r.parts.add(r.seed, r.zeros, m.ones, weights)
		if done > 0 {
			r.solved.add(r.seed, r.seed, m.overStep, rodasCBack[done-1])
		}
		kernel.SolveFactored(r.seed, m.lu)
		copy(r.solved.one[done].Flat(), r.seed.Flat())
		r.pullStage(&m.u, rodasA, m.ones, last-done)

		copy(r.direction.Flat(), m.u.one[last-done].Flat())
		r.curvaturesInto(r.part)
		lanes.Add(r.sum.Flat(), r.sum.Flat(), r.part.Flat())
	}
}
