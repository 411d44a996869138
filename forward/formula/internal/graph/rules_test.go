package graph

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
)

func TestSecondDerivativesAgreeWithDifferences(t *testing.T) {
	g, x := New(), Input(3, PerRun, Reals)
	picked, one := g.Select(x, []int{2, 0, 0, 1, 2, 2}), []*Node{g.Number(1)}
	y := g.Mul(picked, g.Vector([]float64{1, -2, 3, 0.5, -1, 2}))
	for name, rows := range map[string]*Node{
		"log1p_exp": g.Apply(LogAddExp, g.Number(0), y), "log_Phi": g.Apply(LogPhi, y), "sqrt": g.Apply(Sqrt, g.onePlusSquare(y)),
	} {
		first := g.Pullback([]*Node{rows}, one, []*Node{x})[0]
		second := g.Pullback([]*Node{g.rowsOf(first, 0, 1)}, one, []*Node{x})[0]
		point := lanes.Vec{0.3, -0.8, 1.1}
		p := Compile(1, map[*Node]lanes.Vec{x: point}, first, second)
		at := func(x float64) (first, second float64) {
			point[0] = x
			p.Run()
			return p.Outputs[0][0], p.Outputs[1][0]
		}
		const step = 1e-6
		above, _ := at(0.3 + step)
		below, _ := at(0.3 - step)
		if _, got := at(0.3); !(math.Abs(got-(above-below)/(2*step)) < 1e-7) {
			t.Errorf("%s has the second derivative %v, but differences give %v", name, got, (above-below)/(2*step))
		}
	}
}
