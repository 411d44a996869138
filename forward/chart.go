package forward

import (
	"io"
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Chart is a block's density as a function of the coordinates that chains move in.
type Chart struct {
	Space   *Space
	Scale   Scale
	Density Density
	// Bare leaves the Jacobian out of what Evaluate gives. An optimiser cannot take it off
	// afterwards, for the sum has lost the digits of a log density that is far smaller.
	Bare bool

	free        bool
	point       *lanes.Mat
	logJacobian lanes.Vec
}

// Open returns the target's density for a block, on the scale it was written in.
func Open(target Target, replicates lanes.Replicates) (*Chart, error) {
	density, err := target.Open(replicates)
	if err != nil {
		return nil, err
	}
	space := SpaceOf(target)
	return &Chart{
		Space: space, Density: density, free: space.Free(),
		point: lanes.NewMat(len(space.names), replicates.Count), logJacobian: lanes.NewVec(replicates.Count, 0),
	}, nil
}

// Point returns the points with the coordinates u, and the log Jacobians, as
// [Space.Point] gives them. The next call overwrites both.
func (c *Chart) Point(u *lanes.Mat) (x *lanes.Mat, logJacobian lanes.Vec) {
	if c.free {
		return u, c.logJacobian
	}
	c.Space.Point(c.point, c.logJacobian, u, c.Scale)
	return c.point, c.logJacobian
}

// Evaluate puts the log density of the coordinates u in dst.
func (c *Chart) Evaluate(dst lanes.Vec, u *lanes.Mat) error {
	if c.free {
		return c.Density.Evaluate(dst, u)
	}
	x, logJacobian := c.Point(u)
	kernel.MaskOutOfBounds(x, logJacobian)
	err := c.Density.Evaluate(dst, x)
	if !c.Bare {
		kernel.AddJacobian(dst, logJacobian)
		return err
	}
	for lane, logJacobian := range logJacobian {
		if math.IsInf(logJacobian, -1) {
			dst[lane] = logJacobian
		}
	}
	return err
}

// Why ends a message about a density that is not finite at one lane's point x
// with the cause, if the density can tell it.
func (c *Chart) Why(x *lanes.Mat, lane int) string {
	if explainer, ok := c.Density.(Explainer); ok {
		return ": " + explainer.Explain(x, lane)
	}
	return ""
}

// Close releases what the density holds, such as a process.
func (c *Chart) Close() error {
	if closer, ok := c.Density.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
