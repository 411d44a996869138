package hamiltonian

import (
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A Window holds draws of one chain, end to end, and their gradients.
type Window struct{ draws, gradients []float64 }

// Add takes in one lane's draw.
func (w *Window) Add(x, gradient *lanes.Mat, lane int) {
	w.draws, w.gradients = x.Column(w.draws, lane), gradient.Column(w.gradients, lane)
}

// Code implements [state.Value].
func (w *Window) Code(c *state.Coder) { c.Slices(&w.draws, &w.gradients) }

// pool empties the windows into matrices with a row for each draw. Each is first centred on its own
// mean, so that chains which have not met do not pass for a wide target.
func pool(windows []*Window, d int) (x, g *lanes.Mat) {
	size := len(windows) * len(windows[0].draws)
	draws, gradients := make(lanes.Vec, 0, size), make(lanes.Vec, 0, size)
	for _, w := range windows {
		draws, gradients = append(draws, centred(w.draws, d)...), append(gradients, centred(w.gradients, d)...)
		*w = Window{}
	}
	return draws.Fold(d), gradients.Fold(d)
}

// centred subtracts the first row before the mean, so that rows which are all the same become exactly 0.
func centred(values lanes.Vec, d int) lanes.Vec {
	m, centre := values.Fold(d), lanes.NewVec(d, 0)
	subtract := func() {
		for row := range m.Rows() {
			lanes.Sub(m.Row(row), m.Row(row), centre)
		}
	}
	copy(centre, m.Row(0))
	subtract()
	lanes.Combine(centre, m, lanes.NewVec(m.Rows(), 1/float64(m.Rows())))
	subtract()
	return values
}

// WindowDraws is the most draws that the windows of one shape hold together, in d dimensions.
func WindowDraws(d int) int {
	const fewest, most, numbers = 32, 512, 2_000_000
	return min(max(numbers/d, fewest), most)
}

// A Schedule divides a warm-up into windows, each half as long again as the one before.
type Schedule struct {
	// The present window begins after the iteration From, and should have this Length.
	From, Length int
}

// End returns the iteration at which the present window ends, if none may go beyond last.
// It takes all that is left if the next would not fit.
func (s Schedule) End(last int) int {
	if s.From+s.Length+s.Next(0).Length > last {
		return last
	}
	return s.From + s.Length
}

// Next returns the schedule after a window that ended at this iteration.
func (s Schedule) Next(iteration int) Schedule { return Schedule{iteration, s.Length + s.Length/2} }
