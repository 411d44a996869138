package formula

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func TestLogsOfGapsStayExactWhereAParameterRoundsOntoItsBound(t *testing.T) {
	for _, c := range []struct {
		model string
		u     []float64
		want  float64
	}{
		{`{x: {lower: 0}}, density: ["-0.999 * log(x)"]`, []float64{-5000}, -5},
		{`{x: {lower: 3}}, density: ["-0.999 * log(x - 3)"]`, []float64{-5000}, -5},
		{`{x: {upper: 3}}, density: ["-0.999 * log(3 - x)"]`, []float64{-5000}, -5},
		{`{x: {lower: 0}}, density: ["1.998 * log(2 / sqrt(x))"]`, []float64{-5000}, 1.998*math.Ln2 - 5},
		{`{x: {lower: -1, upper: 1}}, density: ["-0.99 * (log1p(x) + log1m(x))"]`, []float64{1000}, -0.98*math.Ln2 - 10},
		{`{x: {size: 2, lower: 0, upper: 1}}, density: ["-0.99 * log(1 - x[2])"]`, []float64{0, 100}, -2*math.Ln2 - 1},
		{`{x: {size: 3, simplex: true}}, density: ["-0.999 * log(x)"]`, []float64{2000, -1000}, -5},
		// The Cauchy's own terms are infinite at a scale of 0, and must not leave a rising density there.
		{`{x: {lower: 0}}, density: ["[1, 2, 3] ~ cauchy(0, x)"]`, []float64{-5000}, math.Inf(-1)},
		{`{x: {lower: 0}}, density: ["-log(x) - log(x + x * x) - 1 / x"]`, []float64{-5000}, math.Inf(-1)},
	} {
		written, err := forward.Open(build(t, "", "{parameters: "+c.model+"}"), lanes.Replicates{Count: 1})
		if err != nil {
			t.Fatal(err)
		}
		free := written.Through(written.Space().Unconstrained())
		if got := evaluate(free, c.u...); !near(got, c.want, 1e-9) {
			t.Errorf("%s: got %g, want %g", c.model, got, c.want)
		}
		inside := []float64{0.3, -1.2}[:len(c.u)]
		x, logJacobian := free.Point(lanes.Repeat(inside, 1))
		if want := logJacobian[0] + evaluate(free.Density(), x.Flat()...); !near(evaluate(free, inside...), want, 1e-12) {
			t.Errorf("%s: got %g away from the bounds, want %g", c.model, evaluate(free, inside...), want)
		}
	}
}
