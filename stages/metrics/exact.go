package metrics

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// ExactDraws returns n independent draws from target, one in each lane, and
// their true regions, if there are any. The draws are a quadrature rule: they
// are the same for every seed. The target must be [forward.Exact].
func ExactDraws(target forward.Target, n int) (draws *lanes.Mat, regions lanes.Vec) {
	draws = lanes.NewMat(len(target.Variables()), n)
	target.(forward.Exact).Draw(draws, lanes.Replicates{Count: n}.Streams("quadrature", 0))
	if regional, ok := target.(forward.Regional); ok && regional.Weights() != nil {
		regions = lanes.NewVec(n, 0)
		regional.Classify(regions, draws, draws.Clone())
	}
	return draws, regions
}
