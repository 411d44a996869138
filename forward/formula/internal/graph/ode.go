package graph

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// An ODE is a system of ordinary differential equations, with a trajectory for each of some groups.
type ODE struct {
	// States and Time are PerRun inputs, which stand for their values at one moment.
	States []*Node
	Time   *Node
	// Initial and Rates have a node for each state, and of its length.
	Initial, Rates []*Node
	// Locals are PerRun scalar inputs that the rates and initial values may use, and
	// ByGroup holds a vector for each, with its value in each group.
	Locals, ByGroup []*Node

	// Each group has a start, and the rising times from then on at which its states are wanted.
	Starts []float64
	Times  [][]float64
	// Tolerance is the relative error that one step may make, and MostSteps the steps between two times.
	Tolerance float64
	MostSteps int
}

// A system is the routine that solves an ODE. Each group of each lane is a lane of its own there, so
// the groups of a single chain fill vectors. If the rates read the time, that is one more state.
type system struct {
	body
	initial, rates []*Node
	// untilJump is the time until the rates next jump or kink, if they are known to.
	untilJump []*Node
	// slopes is the pullback of the seeds through the rates, to the states and then the
	// arguments. It is nil if the rates have no derivatives.
	seeds, slopes []*Node

	starts    []float64
	times     [][]float64
	tolerance float64
	mostSteps int
	// size counts the states' entries, and wanted leaves out the time. Rounds is the most times of a group.
	size, wanted, rounds int
	// firstVisit holds the column of each group's first time in the solution, and then the number of columns.
	firstVisit []int
}

// Solve returns a row for each entry of the states, with a column for each time of each
// group in turn. From where a trajectory cannot be followed, it is NaN.
func (g *Graph) Solve(ode ODE) Matrix {
	s := &system{starts: ode.Starts, times: ode.Times, tolerance: ode.Tolerance, mostSteps: ode.MostSteps, wanted: totalLength(ode.States), firstVisit: []int{0}}
	for group, times := range s.times {
		s.rounds, s.firstVisit = max(s.rounds, len(times)), append(s.firstVisit, s.firstVisit[group]+len(times))
	}
	smooth, untilJump := !jumpsMove(ode), g.untilJump(ode)
	if slices.Contains(ancestry(ode.Rates...), ode.Time) {
		ode = g.autonomous(ode)
	}
	h, states := New(), len(ode.States)
	var outputs, captured []*Node
	s.body, outputs, captured = g.enclose(h, ode.States, ode.Locals, slices.Concat(ode.Initial, ode.Rates, untilJump))
	s.initial, s.rates, s.untilJump = outputs[:states], outputs[states:2*states], outputs[2*states:]
	s.size, s.seeds = totalLength(s.variables), inputsLike(s.variables)
	s.slopes = h.Pullback(s.rates, s.seeds, slices.Concat(s.variables, s.arguments))

	args := slices.Clone(ode.ByGroup)
	for _, n := range captured {
		args = append(args, g.Arrange(n, n.Length, len(s.times), func(i, _ int) int { return i }).Node)
	}
	var r routine = s
	if smooth && slices.ContainsFunc(args, func(n *Node) bool { return n.Level == PerRun }) {
		r = s.withAdjoint(h)
	}
	return Matrix{g.call(r, s.wanted*s.visits(), Reals, args...), s.wanted, s.visits()}
}

// autonomous makes the time a state, whose rate is 1.
func (g *Graph) autonomous(ode ODE) ODE {
	start := Input(1, PerRun, Reals)
	ode.Locals, ode.ByGroup = append(slices.Clip(ode.Locals), start), append(slices.Clip(ode.ByGroup), g.Vector(ode.Starts))
	ode.States, ode.Initial = append(slices.Clip(ode.States), ode.Time), append(slices.Clip(ode.Initial), start)
	ode.Rates = append(slices.Clip(ode.Rates), g.Number(1))
	return ode
}

func (s *system) visits() int { return s.firstVisit[len(s.times)] }

func (s *system) cost() (work, scratch int) {
	// These steps are usual at the default tolerance. In the four lanes of a fit, the calls of a step
	// take as long as so many numbers, which the groups share. A stepper has so many rows for each state.
	const stepsPerGroup, stepsPerVisit, stages, calls, rowsPerState = 40, 3, 6, 40, 32
	perStage := s.size
	for _, rate := range s.rates {
		perStage += Work(rate)
	}
	groups := len(s.times)
	return (stepsPerGroup*groups + stepsPerVisit*s.visits()) * (stages*perStage + calls/groups), groups * s.size * (rowsPerState + 2*s.size)
}

func (s *system) bind(dst *lanes.Mat, args []*lanes.Mat) func() {
	return s.newStepper(args, dst.Width()).solveInto(dst)
}

// visit pairs the lanes of y that have a time in this round with their places in the solution.
func (s *system) visit(round int, y, solution *lanes.Mat, pair func(state, solution lanes.Vec)) {
	width := solution.Width()
	for group, times := range s.times {
		for i := 0; round < len(times) && i < s.wanted; i++ {
			pair(y.Row(i)[group*width:][:width], solution.Row(i*s.visits()+s.firstVisit[group]+round))
		}
	}
}

// patience is how many steps stability may hold back, between two times, before implicit steps are worth their cost.
func (s *system) patience() float64 {
	if s.slopes == nil {
		return math.Inf(1)
	}
	return float64(min(30+s.size*s.size/16, s.mostSteps/2))
}
