package samplers

import (
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"
	"github.com/roadrunner/roadrunner/state"
)

// The first window has firstWindow iterations, and the step size alone adapts in the last 1/settlingDivisor of the burn-in.
const firstWindow, settlingDivisor = 10, 8

// A tuning is the metric and the step size, and their adaptation. At the end of each window of
// the burn-in, the metric takes the shape of that window's draws, and the step size starts afresh.
type tuning struct {
	metric *hamiltonian.Metric
	step   *hamiltonian.StepSize
	shapes []hamiltonian.Shape

	kind      hamiltonian.Kind
	fixedStep bool
	schedule  hamiltonian.Schedule
	// pooled is how many adjacent lanes learn together.
	pooled int
	// windows holds each lane's, one for each of its chains.
	windows    []*hamiltonian.Window
	acceptance lanes.Vec
}

func (a *Hamiltonian) newTuning(b *Block, gradient *lanes.Mat, shrinkage float64) *tuning {
	t := &tuning{
		step: hamiltonian.NewStepSize(b.Width, a.Acceptance, shrinkage), shapes: make([]hamiltonian.Shape, b.Width),
		kind: hamiltonian.Kind(a.Metric), fixedStep: a.StepSize > 0, pooled: 1, acceptance: b.Vec(),
	}
	for range b.Width * len(b.Chains) {
		t.windows = append(t.windows, &hamiltonian.Window{})
	}
	if t.forget(b, gradient); t.fixedStep {
		t.step.Value.Fill(a.StepSize)
	}
	return t
}

// forget starts afresh, at points with these gradients.
func (t *tuning) forget(b *Block, gradient *lanes.Mat) {
	const firstStep = 0.25
	for lane := range t.shapes {
		t.shapes[lane] = t.kind.First(gradient.Column(nil, lane))
	}
	t.metric, t.schedule = hamiltonian.NewMetric(t.shapes), hamiltonian.Schedule{From: b.Iteration, Length: firstWindow}
	t.step.Value.Fill(firstStep)
	t.step.Restart()
}

// lastWindowEnd is the iteration after which the metric stays as it is.
func lastWindowEnd(b *Block) int { return b.BurnIn - b.BurnIn/settlingDivisor }

// learn takes in the chains' last steps, and reports whether they ended a window. None goes beyond the iteration until.
func (t *tuning) learn(b *Block, chains []*Chain, last []transition, until int) (windowEnds bool) {
	if b.Iteration > b.BurnIn {
		return false
	}
	end := t.schedule.End(until)
	length := end - t.schedule.From
	windowEnds = length >= firstWindow && b.Iteration >= end
	if !t.fixedStep {
		if t.step.Update(t.meanAcceptance(last)); windowEnds || b.Iteration == b.BurnIn {
			t.step.Settle()
		}
	}
	// A long window keeps evenly spaced draws.
	room := max(hamiltonian.WindowDraws(b.Dimension)/(t.pooled*len(chains)), 2)
	if windowEnds || length >= firstWindow && (end-b.Iteration)%((length+room-1)/room) == 0 {
		for i, w := range t.windows {
			w.Add(chains[i%len(chains)].X, last[i%len(chains)].gradient, i/len(chains))
		}
	}
	if windowEnds {
		t.learnShapes(len(chains))
		t.schedule = t.schedule.Next(b.Iteration)
	}
	return windowEnds
}

// meanAcceptance averages over all the chains that learn together.
func (t *tuning) meanAcceptance(last []transition) lanes.Vec {
	for first := 0; first < len(t.acceptance); first += t.pooled {
		sum := 0.0
		for _, chain := range last {
			for _, a := range chain.acceptance[first:][:t.pooled] {
				sum += a
			}
		}
		t.acceptance[first:][:t.pooled].Fill(sum / float64(t.pooled*len(last)))
	}
	return t.acceptance
}

func (t *tuning) learnShapes(chains int) {
	for first := 0; first < len(t.shapes); first += t.pooled {
		shape := t.kind.Learn(t.shapes[first], t.windows[first*chains:][:t.pooled*chains])
		for lane := range t.pooled {
			t.shapes[first+lane] = shape
		}
	}
	t.metric = hamiltonian.NewMetric(t.shapes)
}

func (t *tuning) Code(c *state.Coder) {
	c.Values(t.step)
	c.Ints(&t.pooled, &t.schedule.From, &t.schedule.Length)
	for lane := range t.shapes {
		c.Values(&t.shapes[lane])
	}
	for _, w := range t.windows {
		c.Values(w)
	}
	if c.Restoring() {
		t.metric = hamiltonian.NewMetric(t.shapes)
	}
}

func (t *tuning) Adaptation(lane int) []Quantity {
	shape := t.shapes[lane]
	quantities := []Quantity{{Name: "step_size", Value: t.step.Value[lane]}, {Name: "rank", Value: float64(len(shape.Directions))}}
	return append(quantities, describeVector("scale", 0, shape.Scales)...)
}
