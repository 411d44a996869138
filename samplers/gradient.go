package samplers

import (
	"errors"
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

var errNoGradient = errors.New("needs the gradient of the density, which this target does not give; give it one, or choose a sampler that needs none, such as " + Default)

// NeedGradient returns an error unless the target gives a gradient. A sampler that calls [Block.Gradient]
// calls it first in its Start. The first replicate checks a gradient that the user wrote against differences.
func (b *Block) NeedGradient() error {
	switch {
	case !b.traits.Gradient:
		return errNoGradient
	case b.traits.Vectorised || b.replicates.First > 0:
		return nil
	}
	return b.checkGradient()
}

// Gradient puts the gradient of the target's log density at x in gradient and, unless that is nil,
// the log density in logDensity. It counts as one evaluation, and fails as [Block.Evaluate] does.
func (b *Block) Gradient(logDensity lanes.Vec, gradient, x *lanes.Mat) {
	b.gradientOf(b.Target, logDensity, gradient, x)
}

func (b *Block) gradientOf(target *forward.Transformed, logDensity lanes.Vec, gradient, x *lanes.Mat) {
	if b.err == nil {
		b.err = target.Gradient(logDensity, gradient, b.charge(x))
		b.gradients++
	}
}

// Gradients counts those of the i-th replicate's evaluations that had a gradient.
func (b *Block) Gradients(i int) (count int) {
	first, end := b.LanesOf(i)
	for _, extra := range b.extraGradients[first:end] {
		count += b.gradients + int(extra)
	}
	return count
}

// checkedSlopes is the most slopes that a check of the gradient measures.
const checkedSlopes = 100

// checkGradient looks at where the first lane starts, along each coordinate or, if there are many,
// along sets of them. Its evaluations are not charged.
func (b *Block) checkGradient() error {
	space := b.Target.Space()
	target, x, gradient := b.Target.Through(space.Constrained()), b.Mat(b.Dimension), b.Mat(b.Dimension)
	point, _ := b.Target.Point(b.Chains[0].X)
	target.Transform().Inverse(x, point)
	start, logDensity := x.Column(nil, 0), b.Vec()
	x.Flat().Fill(math.NaN())
	x.SetColumn(0, start)
	err := target.Gradient(logDensity, gradient, x)
	atStart, given := logDensity[0], gradient.Column(nil, 0)
	for first := 0; first < min(b.Dimension, checkedSlopes) && err == nil; first++ {
		slope := 0.0
		for i := first; i < b.Dimension; i += checkedSlopes {
			slope += given[i]
		}
		measured, agrees := compareSlope(slope, atStart, max(math.Abs(start[first]), 1), func(h float64) float64 {
			x.SetColumn(0, start)
			for i := first; i < b.Dimension; i += checkedSlopes {
				x.Row(i)[0] += h
			}
			if err == nil {
				err = target.Evaluate(logDensity, x)
			}
			return logDensity[0]
		})
		if !agrees && err == nil {
			name := space.Names()[space.Sides()[first].Row]
			if first+checkedSlopes < b.Dimension {
				name += fmt.Sprintf(" and every %dth parameter after it", checkedSlopes)
			}
			err = &forward.Fault{Err: fmt.Errorf("the model's gradient gives the slope %.6g along %s, but differences of its log density give %.6g, at %s; correct the gradient, or leave it out",
				slope, name, measured, b.describe(b.Chains[0].X, 0))}
		}
	}
	return err
}

// compareSlope reports whether a slope of f at 0, where f is atZero, agrees with differences at any of several spacings
// below size. It may lie anywhere between the two one-sided ones, as at a kink, unless they are far apart.
func compareSlope(slope, atZero, size float64, f func(h float64) float64) (measured float64, agrees bool) {
	const tolerance, rounding = 1e-3, 1e-14
	measured = math.NaN()
	for i, spacing := range []float64{1e-6, 1e-8, 1e-4, 1e-10, 1e-2} {
		h := spacing * size
		above, below := (f(h)-atZero)/h, (atZero-f(-h))/h
		if notFinite(above) || notFinite(below) {
			continue
		}
		if math.IsNaN(measured) {
			measured = (above + below) / 2
		}
		low, high, slack := (above+below)/2, (above+below)/2, tolerance*math.Abs(slope)
		if i == 0 {
			low, high, slack = min(above, below), max(above, below), math.FMA(rounding, math.Abs(atZero)/h, slack)
		}
		if low-slack <= slope && slope <= high+slack {
			return measured, true
		}
	}
	return measured, math.IsNaN(measured)
}
