package forward

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/roadrunner/roadrunner/lanes"
)

// waves is the density Σ sin((i + 1)·x_i).
type waves struct{}

func (w waves) Evaluate(dst lanes.Vec, x *lanes.Mat) error { return w.Gradient(dst, x.Clone(), x) }

func (waves) Gradient(logDensity lanes.Vec, gradient, x *lanes.Mat) error {
	sum := 0.0
	for i, v := range x.Flat() {
		sin, cos := math.Sincos(float64(i+1) * v)
		sum, gradient.Flat()[i] = sum+sin, float64(i+1)*cos
	}
	logDensity.Fill(sum)
	return nil
}

// checkGradient compares the gradient of a density of one lane with central differences.
func checkGradient(t *testing.T, target *Transformed, u []float64) {
	t.Helper()
	evaluate := func(u []float64) float64 {
		dst := lanes.Vec{0}
		must(0, target.Evaluate(dst, lanes.Repeat(u, 1)))
		return dst[0]
	}
	logDensity, gradient, alone := lanes.Vec{0}, lanes.NewMat(len(u), 1), lanes.NewMat(len(u), 1)
	must(0, target.Gradient(logDensity, gradient, lanes.Repeat(u, 1)))
	must(0, target.Gradient(nil, alone, lanes.Repeat(u, 1)))
	if logDensity[0] != evaluate(u) || !floats.Equal(alone.Flat(), gradient.Flat()) {
		t.Errorf("at %v the bits depend on what is asked for", u)
	}
	if want := fd.Gradient(nil, evaluate, u, &fd.Settings{Formula: fd.Central, Step: 1e-6}); !floats.EqualApprox(gradient.Flat(), want, 1e-5) {
		t.Errorf("at %v the gradient is %v, want %v", u, gradient.Flat(), want)
	}
}

func TestPullbacksAgreeWithDifferences(t *testing.T) {
	all := scattered(everyBound.Dimension())
	for lane := 0; lane < all.Width(); lane += 3 {
		u := all.Column(nil, lane)
		floats.Scale(0.3, u)
		checkGradient(t, newTransformed(everyBound, everyBound.Unconstrained(), waves{}, 1), u)
		x, _ := pointAt(u, everyBound.Unconstrained())
		checkGradient(t, newTransformed(everyBound, everyBound.Constrained(), waves{}, 1), coordinatesOf(x, everyBound.Constrained()))
	}
}

func TestBuiltInGradientsAgreeWithDifferences(t *testing.T) {
	all := scattered(3)
	for name, c := range known {
		t.Run(name, func(t *testing.T) {
			target := must(c.Target())
			if !TraitsOf(target).Gradient {
				t.Fatal("its traits tell of no gradient")
			}
			for lane := 0; lane < all.Width(); lane += 3 {
				checkGradient(t, must(Open(target, lanes.Replicates{Count: 1})), all.Column(nil, lane))
			}
		})
	}
}
