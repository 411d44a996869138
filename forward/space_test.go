package forward

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/roadrunner/roadrunner/lanes"
)

var everyBound = must(NewSpace(Parameters{
	{Name: "free"},
	{Name: "above", Value: Parameter{Lower: new(2.0)}},
	{Name: "below", Value: Parameter{Upper: new(-1.0)}},
	{Name: "w", Value: Parameter{Size: 3, Simplex: true}},
	{Name: "between", Value: Parameter{Lower: new(-3.0), Upper: new(5.0), Size: 2}},
	{Name: "rising", Value: Parameter{Size: 2, Ordered: true}},
	{Name: "cuts", Value: Parameter{Lower: new(0.0), Upper: new(1.0), Size: 2, Ordered: true}},
	{Name: "R", Value: Parameter{Size: 4, Correlation: true}},
}))

func pointAt(u []float64, transform Transform) (x *lanes.Mat, logJacobian float64) {
	x, logs := lanes.NewMat(len(everyBound.names), 1), lanes.Vec{0}
	transform.Forward(x, logs, lanes.Repeat(u, 1))
	return x, logs[0]
}

func coordinatesOf(x *lanes.Mat, transform Transform) []float64 {
	u := lanes.NewMat(everyBound.Dimension(), 1)
	transform.Inverse(u, x)
	return u.Flat()
}

func TestTheUnconstrainedTransformIsABijectionWithTheStatedJacobian(t *testing.T) {
	d := everyBound.Dimension()
	all := scattered(d)
	for lane := 0; lane < all.Width(); lane += 3 {
		u := all.Column(nil, lane)
		x, logJacobian := pointAt(u, everyBound.Unconstrained())
		if err := everyBound.Check(x.Flat()); err != nil {
			t.Fatal(err)
		}
		if back := coordinatesOf(x, everyBound.Unconstrained()); !floats.EqualApprox(back, u, 1e-12) {
			t.Errorf("%v comes back as %v", u, back)
		}
		jacobian := mat.NewDense(d, d, nil)
		fd.Jacobian(jacobian, func(written, u []float64) {
			x, _ := pointAt(u, everyBound.Unconstrained())
			copy(written, coordinatesOf(x, everyBound.Constrained()))
		}, u, &fd.JacobianSettings{Formula: fd.Central})
		if want, _ := mat.LogDet(jacobian); math.Abs(logJacobian-want) > 1e-6 {
			t.Errorf("at %v the log Jacobian is %v, want %v", u, logJacobian, want)
		}
	}
}

func TestAPointOutsideIsRejectedAndNamed(t *testing.T) {
	inside := []float64{0, 3, -2, 0.2, 0.3, 0, 4, -1, 1, 0.1, 0.9, 0.6, 0.6, 0, 0, 0, 0}
	if _, logJacobian := pointAt(inside, everyBound.Constrained()); logJacobian != 0 {
		t.Errorf("a point inside has the log Jacobian %v", logJacobian)
	}
	for _, c := range []struct {
		row   int
		value float64
		want  string
	}{
		{1, 2, "above is 2, but must be above 2"},
		{2, 0, "below is 0, but must be below -1"},
		{3, 1.2, "w[3] is -0.49999999999999994, but must be above 0"},
		{6, 5.5, "between[2] is 5.5, but must be below 5"},
		{8, -2, "rising[2] is -2, but must be above -1"},
		{13, -0.9, "the entries of R make no correlation matrix, which must be positive definite"},
	} {
		u := slices.Clone(inside)
		u[c.row] = c.value
		x, logJacobian := pointAt(u, everyBound.Constrained())
		if err := everyBound.Check(x.Flat()); !math.IsInf(logJacobian, -1) || err == nil || err.Error() != c.want {
			t.Errorf("got %v and %v, want -Inf and %s", logJacobian, err, c.want)
		}
	}
}
