package graph

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A stepper follows the trajectories of a system. Each lane takes steps of its own, which are explicit
// until they prove stiff, and ends one at each of its times. There it waits for the others.
type stepper struct {
	*system
	args  []*lanes.Mat
	width int

	clock             kernel.Clock
	target, untilJump lanes.Vec
	// y holds the states, and point those at which the rates are taken.
	y, point, peaks, errors, zeros *lanes.Mat
	slopes                         stages
	initialInto, ratesInto         func(dst *lanes.Mat)
	jumpInto                       func(dst *lanes.Mat)
	// implicit is made when it is first needed, since it holds the square of the states.
	implicit *rosenbrock
	// tape is nil unless a gradient is wanted.
	tape *tape
}

// stages holds the increments of a Runge-Kutta step, end to end.
type stages struct {
	// one holds each, and before all that come before it.
	one, before []*lanes.Mat
}

func newStages(count, rows, width int) (s stages) {
	all := lanes.NewMat(count*rows, width)
	for i := range count {
		s.one, s.before = append(s.one, all.Slice(i*rows, (i+1)*rows)), append(s.before, all.Slice(0, i*rows))
	}
	s.before = append(s.before, all)
	return s
}

// add sets dst = base + scale·Σ weightⱼ·stageⱼ, over the first stages.
func (s *stages) add(dst, base *lanes.Mat, scale lanes.Vec, weights []float64) {
	kernel.AddStages(dst, base, s.before[len(weights)], scale, weights)
}

// newStepper returns the stepper for a block of so many lanes.
func (s *system) newStepper(args []*lanes.Mat, block int) *stepper {
	width := block * len(s.times)
	states := func() *lanes.Mat { return lanes.NewMat(s.size, width) }
	t := &stepper{
		system: s, args: args, width: width,
		clock: kernel.NewClock(width), target: lanes.NewVec(width, 0), untilJump: lanes.NewVec(width, math.Inf(1)),
		y: states(), point: states(), peaks: states(), errors: states(), zeros: states(), slopes: newStages(len(dormandPrince)+1, s.size, width),
	}
	t.initialInto, t.jumpInto = s.memory(t.y, args).compile(width, s.initial), s.memory(t.y, args).compile(width, s.untilJump)
	t.ratesInto = s.memory(t.point, args).compile(width, s.rates)
	return t
}

// ofGroup returns the part of a row that one group has.
func (t *stepper) ofGroup(row lanes.Vec, group int) lanes.Vec {
	block := t.width / len(t.times)
	return row[group*block:][:block]
}

// solveInto returns the function that fills the solution.
func (t *stepper) solveInto(dst *lanes.Mat) func() {
	return func() {
		t.start()
		t.tape.begin(t)
		for round := range t.rounds {
			t.advance(round)
			t.tape.endRound()
			t.visit(round, t.y, dst, func(state, solution lanes.Vec) { copy(solution, state) })
		}
	}
}

func (t *stepper) start() {
	clear(t.clock.Record.Flat())
	clear(t.peaks.Flat())
	for group, start := range t.starts {
		t.ofGroup(t.clock.Time, group).Fill(start)
	}
	t.initialInto(t.y)
	t.ratesAtY(t.slopes.one[0])
}

func (t *stepper) ratesAtY(dst *lanes.Mat) {
	copy(t.point.Flat(), t.y.Flat())
	t.ratesInto(dst)
}

// advance takes each lane to its time of this round, if it has one, or else makes its states NaN.
func (t *stepper) advance(round int) {
	for group, times := range t.times {
		if round < len(times) {
			t.ofGroup(t.target, group).Fill(times[round])
		}
	}
	clear(t.clock.Counts)
	for t.plan(kernel.Explicit) {
		t.explicitStep()
	}
	if lanes.Count(t.clock.Method, kernel.Explicit) == t.width {
		return
	}
	for t.plan(kernel.Implicit) {
		t.implicitStep()
	}
	for lane, method := range t.clock.Method {
		for i := 0; method == kernel.Failed && i < t.size; i++ {
			t.y.Row(i)[lane] = math.NaN()
		}
	}
}

// plan chooses the next steps of the lanes that have the method, and reports whether there are any.
func (t *stepper) plan(method float64) bool {
	if len(t.system.untilJump) > 0 {
		t.jumpInto(t.untilJump.Fold(t.width))
	}
	kernel.PlanStep(t.clock.Record, t.target, t.untilJump, method)
	return slices.ContainsFunc(t.clock.Step, func(step float64) bool { return step > 0 })
}

// judge accepts or rejects the step to point, whose errors grow as its power order.
func (t *stepper) judge(rates, errors *lanes.Mat, order float64) {
	kernel.JudgeStep(t.clock.Record, t.y, t.peaks, rates, t.point, errors, t.target, t.tolerance, order, float64(t.mostSteps))
}

// A tableau holds the weights of the stages so far: in the point of each stage after the first, and then in the result.
type tableau [][]float64

// These are of Dormand and Prince's method of order 5 (1980). The rates at its result are a seventh stage,
// which the error of the embedded method of order 4 needs, and with which the next step begins.
var (
	dormandPrince = tableau{
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	dormandPrinceError = []float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
	dormandPrinceGap   = dormandPrince.lastGap()
)

// lastGap returns the weights of the difference between the result and the last stage's point.
func (a tableau) lastGap() []float64 {
	gap := slices.Clone(a[len(a)-1])
	for j, weight := range a[len(a)-2] {
		gap[j] -= weight
	}
	return gap
}

// explicitStages takes the rates at the points that the rows of the tableau give, after the first stage.
func (t *stepper) explicitStages(rows tableau) {
	for i, weights := range rows {
		t.slopes.add(t.point, t.y, t.clock.Step, weights)
		t.ratesInto(t.slopes.one[i+1])
	}
}

func (t *stepper) explicitStep() {
	t.explicitStages(dormandPrince)
	t.slopes.add(t.errors, t.zeros, t.clock.Step, dormandPrinceError)
	t.judge(t.slopes.one[0], t.errors, 5)
	kernel.WatchStiffness(t.clock.Record, t.slopes.before[len(dormandPrinceError)], t.peaks, dormandPrinceGap, t.patience())
	t.tape.record(t, kernel.Explicit)
}
