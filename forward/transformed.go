package forward

import (
	"io"
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Transformed is a block's density as a function of the coordinates that chains move in,
// with the Jacobian of their transform. It never changes: other coordinates make a new one.
type Transformed struct {
	space     *Space
	transform Transform
	density   Density

	// identity is set if coordinates and points are the same.
	identity    bool
	point       *lanes.Mat
	logJacobian lanes.Vec
	// pointGradient is the gradient by the input. It is nil until one is asked for.
	pointGradient *lanes.Mat

	// evaluated is the density or its extension, and input the point with any rows that the extension adds.
	evaluated Density
	input     *lanes.Mat
}

// Open returns the target's density for a block, in the coordinates of [Space.Constrained].
func Open(target Target, replicates lanes.Replicates) (*Transformed, error) {
	density, err := target.Open(replicates)
	if err != nil {
		return nil, err
	}
	space := SpaceOf(target)
	return newTransformed(space, space.Constrained(), density, replicates.Count), nil
}

func newTransformed(space *Space, transform Transform, density Density, width int) *Transformed {
	t := &Transformed{
		space: space, transform: transform, density: density, evaluated: density,
		identity:    space.Free() && (transform == space.Constrained() || transform == space.Unconstrained()),
		logJacobian: lanes.NewVec(width, 0),
	}
	rows := len(space.names)
	if extensible, ok := density.(Extensible); ok && transform == space.Unconstrained() {
		if extended := extensible.Extended(); extended != nil {
			t.evaluated, rows = extended, rows+space.dimension
		}
	}
	t.input = lanes.NewMat(rows, width)
	t.point = t.input.Slice(0, len(space.names))
	return t
}

// extended reports whether the density reads the coordinates too, and so takes points that have rounded onto a bound.
func (t *Transformed) extended() bool { return t.input.Rows() > t.point.Rows() }

// Through returns the same density in the coordinates of another transform onto its space.
func (t *Transformed) Through(transform Transform) *Transformed {
	return newTransformed(t.space, transform, t.density, len(t.logJacobian))
}

// With returns another density on the same lanes, in the same coordinates.
func (t *Transformed) With(density Density) *Transformed {
	return newTransformed(t.space, t.transform, density, len(t.logJacobian))
}

// Space returns the set of points that the parameters may take.
func (t *Transformed) Space() *Space { return t.space }

// Transform returns the change from coordinates to points.
func (t *Transformed) Transform() Transform { return t.transform }

// Density returns the density of points, which has no Jacobian.
func (t *Transformed) Density() Density { return t.density }

// Point returns the points with the coordinates u, and the log Jacobians. The next call overwrites both.
func (t *Transformed) Point(u *lanes.Mat) (x *lanes.Mat, logJacobian lanes.Vec) {
	if t.identity {
		return u, t.logJacobian
	}
	if t.extended() {
		t.space.constrain(t.point, t.logJacobian, u)
		copy(t.input.Flat()[len(t.point.Flat()):], u.Flat())
	} else {
		t.transform.Forward(t.point, t.logJacobian, u)
	}
	return t.point, t.logJacobian
}

// Evaluate puts the log density of the coordinates u in dst.
func (t *Transformed) Evaluate(dst lanes.Vec, u *lanes.Mat) error {
	if t.identity {
		return t.density.Evaluate(dst, u)
	}
	x, logJacobian := t.Point(u)
	kernel.MaskOutOfBounds(x, logJacobian)
	err := t.evaluated.Evaluate(dst, t.input)
	t.addJacobian(dst)
	return err
}

// addJacobian completes the log densities of the last points. One that is undefined or
// infinite because its point has rounded onto a bound, or has overflowed, becomes -Inf.
func (t *Transformed) addJacobian(logDensity lanes.Vec) {
	if t.extended() {
		for lane, v := range logDensity {
			if !(v < math.Inf(1)) && t.space.Check(t.point.Column(nil, lane)) != nil {
				t.logJacobian[lane] = math.Inf(-1)
			}
		}
	}
	kernel.AddJacobian(logDensity, t.logJacobian)
}

// Derive puts the derived variables at the coordinates u in dst. The points of u are x.
func (t *Transformed) Derive(dst, u, x *lanes.Mat) error {
	if t.extended() {
		rest := t.input.Flat()[copy(t.input.Flat(), x.Flat()):]
		copy(rest, u.Flat())
		x = t.input
	}
	return t.evaluated.(Deriver).Derive(dst, x)
}

// Why ends a message about a density that is not finite at one lane's point x
// with the cause, if the density can tell it.
func (t *Transformed) Why(x *lanes.Mat, lane int) string {
	if explainer, ok := t.density.(Explainer); ok {
		return ": " + explainer.Explain(x, lane)
	}
	return ""
}

// Close releases what the density holds, such as a process.
func (t *Transformed) Close() error {
	if closer, ok := t.density.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
