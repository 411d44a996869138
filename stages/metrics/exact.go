package metrics

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// exactStreams is the number of random streams that share the exact draws.
// Opening a stream costs more than drawing from it.
const exactStreams = 250

// ExactDraws returns n independent draws from target, one in each lane, and
// their true regions, if there are any. The draws are a quadrature rule: they
// are the same for every seed. The target must be [forward.Exact].
func ExactDraws(target forward.Target, n int) (draws *lanes.Mat, regions lanes.Vec) {
	d, random := len(target.Variables()), lanes.Replicates{Count: exactStreams}.Streams("quadrature", 0)
	draws, some := lanes.NewMat(d, n), lanes.NewMat(d, exactStreams)
	for first := 0; first < n; first += exactStreams {
		target.(forward.Exact).Draw(some, random)
		for v := range d {
			copy(draws.Row(v)[first:], some.Row(v))
		}
	}
	if regional, ok := target.(forward.Regional); ok && regional.Weights() != nil {
		regions = lanes.NewVec(n, 0)
		regional.Classify(regions, draws, draws.Clone())
	}
	return draws, regions
}
