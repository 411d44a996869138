package program

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// A density is one replicate's target in unconstrained coordinates, for any number of points. Here a lane is a point.
type density struct {
	target    forward.Target
	traits    forward.Traits
	replicate lanes.Replicates
	// batches holds one of each width that has been needed.
	batches map[int]*batch

	// undefined counts the points whose log density was NaN, and firstUndefined spells one.
	undefined      int
	firstUndefined string
}

// A batch evaluates a fixed number of points at a time.
type batch struct {
	*forward.Transformed
	u, gradient *lanes.Mat
	logDensity  lanes.Vec
}

// A batch has widest lanes at most, or a single vector of them if each takes more than largeLane bytes.
const widest, largeLane = 64, 1e6

// width returns that of the batch for so many points.
func (d *density) width(count int) int {
	switch {
	case d.traits.Noisy:
		// The lanes of two batches would share their noise.
		return lanes.GroupSize
	case count == 1:
		return 1
	case d.traits.LaneBytes > largeLane:
		return lanes.GroupSize
	}
	return min(lanes.Whole(count), widest)
}

// inBatches calls use for each run of the points, which are then the first so many lanes of the batch. The others are NaN.
func (d *density) inBatches(all points, use func(b *batch, count int) error) error {
	for part := range slices.Chunk(all, d.width(max(len(all), 1))) {
		b, err := d.batch(d.width(len(part)))
		if err != nil {
			return err
		}
		for i := range b.u.Rows() {
			row := b.u.Row(i)
			for lane, p := range part {
				row[lane] = p[i]
			}
			row[len(part):].Fill(math.NaN())
		}
		if err := use(b, len(part)); err != nil {
			return err
		}
	}
	return nil
}

func (d *density) batch(width int) (*batch, error) {
	if d.batches[width] == nil {
		// As the chains of one replicate, the lanes share its data and not their noise.
		address := d.replicate
		address.First, address.Count, address.Chains = address.First*width, width, width
		opened, err := forward.Open(d.target, address)
		if err != nil {
			return nil, err
		}
		u := lanes.NewMat(opened.Space().Dimension(), width)
		d.batches[width] = &batch{opened.Through(opened.Space().Unconstrained()), u, u.Clone(), lanes.NewVec(width, 0)}
	}
	return d.batches[width], nil
}

// answer evaluates the points of a request.
func (d *density) answer(request message) (a answer, err error) {
	if request.Gradient && !d.traits.Gradient {
		return a, errors.New("asked for a gradient, but the target has none")
	} else if request.Gradient {
		a.gradients = make([][]float64, 0, len(request.Evaluate))
	}
	a.logDensities = make([]float64, 0, len(request.Evaluate))
	err = d.inBatches(request.Evaluate, func(b *batch, count int) (err error) {
		if request.Gradient {
			err = b.Gradient(b.logDensity, b.gradient, b.u)
		} else {
			err = b.Evaluate(b.logDensity, b.u)
		}
		for lane := 0; lane < count && err == nil; lane++ {
			err = d.check(b, lane)
			if a.logDensities = append(a.logDensities, b.logDensity[lane]); request.Gradient {
				a.gradients = append(a.gradients, b.gradientAt(lane))
			}
		}
		if err != nil {
			return targetError{err}
		}
		return nil
	})
	return a, err
}

// A targetError is no fault of the sampler's.
type targetError struct{ error }

func (e targetError) Unwrap() error { return e.error }

// check notes a lane whose log density is NaN, and refuses one where it is +Inf.
func (d *density) check(b *batch, lane int) error {
	switch value := b.logDensity[lane]; {
	case math.IsInf(value, 1):
		return fmt.Errorf("the log density is +Inf at %s", b.describe(lane))
	case math.IsNaN(value):
		if d.undefined++; d.undefined == 1 {
			d.firstUndefined = b.describe(lane)
		}
	}
	return nil
}

func (b *batch) describe(lane int) string {
	x, _ := b.Point(b.u)
	return b.Space().Describe(x.Column(nil, lane)) + b.Why(x, lane)
}

// gradientAt is 0 where the density is.
func (b *batch) gradientAt(lane int) []float64 {
	if !(b.logDensity[lane] > math.Inf(-1)) {
		return make([]float64, b.gradient.Rows())
	}
	return b.gradient.Column(nil, lane)
}

// states returns the rows of the draws table for the batch's points: their log densities, and then the variables.
// The log densities are NaN unless they can be had for next to nothing.
func (d *density) states(b *batch) (*lanes.Mat, error) {
	states := lanes.NewMat(1+len(d.target.Variables()), b.u.Width())
	states.Row(0).Fill(math.NaN())
	if d.traits.Vectorised && !d.traits.Noisy {
		if err := b.Evaluate(states.Row(0), b.u); err != nil {
			return nil, err
		}
	}
	x, logJacobian := b.Point(b.u)
	lanes.Sub(states.Row(0), states.Row(0), logJacobian)
	parameters, derived := states.Slice(1, 1+x.Rows()), states.Slice(1+x.Rows(), states.Rows())
	if copy(parameters.Flat(), x.Flat()); derived.Rows() == 0 {
		return states, nil
	}
	return states, b.Derive(derived, b.u, parameters)
}

func (d *density) close() {
	for _, b := range d.batches {
		_ = b.Close()
	}
}
