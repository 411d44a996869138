package samplers

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// watched counts the evaluations that lie more than 8 of the prior's standard deviations from -5.
type watched struct {
	forward.Target
	forward.Bayesian
	uneven bool
	far    *int
}

func (w watched) Traits() forward.Traits { return forward.Traits{Stateless: true, Uneven: w.uneven} }

func (w watched) Open(replicates lanes.Replicates) (forward.Density, error) {
	density, err := w.Target.Open(replicates)
	return forward.DensityFunc(func(dst lanes.Vec, x *lanes.Mat) {
		for _, v := range x.Row(0) {
			if math.Abs(v+5) > 8*0.3 {
				*w.far++
			}
		}
		_ = density.Evaluate(dst, x)
	}), err
}

func TestTheSearchOfAnUnevenTargetKeepsNearItsPrior(t *testing.T) {
	target, far := formulaOf(vector("x", 3), "x ~ normal(-5, 0.3)", "sin(3 * sum(x))"), map[bool]*int{true: new(0), false: new(0)}
	for uneven, count := range far {
		b := must(NewBlock(watched{target, target.(forward.Bayesian), uneven, count}, fitLanes(0, 1), [][]float64{nil}))
		if err := must(Start(&Auto{}, b)).Search(20_000, nil); err != nil {
			t.Fatal(err)
		}
	}
	if 10*(*far[true]) > *far[false] {
		t.Errorf("%d evaluations were far out, and %d without the trait", *far[true], *far[false])
	}
}
