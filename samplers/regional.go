package samplers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// Regions is the settings that the regional samplers share.
type Regions struct {
	Learning
	Count             int                  `json:"regions,omitempty" min:"2" max:"32" help:"K, the number of regions: 2, unless a list below is longer."`
	RegionMeans       []forward.Vector     `json:"region_means,omitempty" min:"2" max:"32" help:"Where each region is centred at the start. By default they are on the modes that the warm-up finds or, given a covariance, spread along the first variable around the starts."`
	RegionCovariances []forward.Covariance `json:"region_covariances,omitempty" min:"2" max:"32" help:"The covariance of each region's proposal at the start; by default the global one."`
	GlobalWeight      float64              `json:"global_weight" min:"0" max:"1" help:"beta, the probability of proposing from the global normal."`
}

func defaultRegions() Regions { return Regions{Learning: defaultLearning(), GlobalWeight: 0.3} }

func (a *Regions) count() int {
	return cmp.Or(a.Count, len(a.RegionMeans), len(a.RegionCovariances), 2)
}

// initial returns the normals of the regions at the start, and then the global one.
func (a *Regions) initial(b *Block, g *Guess) (*lanes.Normals, error) {
	regions := a.count()
	if err := cmp.Or(onePerRegion(b, "region_means", len(a.RegionMeans), regions), onePerRegion(b, "region_covariances", len(a.RegionCovariances), regions)); err != nil {
		return nil, err
	}
	normals := repeat(g.Walk, regions+1)
	if g.Mixture == nil {
		spreadMeans(b, normals.Range(0, regions))
	} else {
		copy(normals.Flat(), slices.Concat(walks(g.Mixture).Flat(), walks(g.Overall).Flat()))
	}
	for k, covariance := range a.RegionCovariances {
		if err := forward.SetCovariance(normals, k, covariance); err != nil {
			return nil, setting.AtItem("region_covariances", k, err)
		}
	}
	for k, mean := range a.RegionMeans {
		if err := forward.SetMean(normals, k, mean); err != nil {
			return nil, setting.AtItem("region_means", k, err)
		}
	}
	return normals, nil
}

func onePerRegion(b *Block, key string, given, regions int) error {
	if given != 0 && b.rescaled() {
		return setting.At(key, errRescaled)
	}
	if given != 0 && given != regions {
		return setting.At(key, fmt.Errorf("has %d entries, but there are %d regions; give one for each", given, regions))
	}
	return nil
}

// spreadMeans centres the normals on the mean of the starts, and moves them apart
// along the first variable, by one standard deviation each.
func spreadMeans(b *Block, normals *lanes.Normals) {
	for k := range normals.Count {
		mean := normals.Mean(k).Flat()
		for _, c := range b.Chains {
			lanes.Add(mean, mean, c.X.Flat())
		}
		lanes.Affine(mean, mean, 1/float64(len(b.Chains)), 0)
		first, shift := normals.Mean(k).Row(0), normals.FirstVariance(k)
		lanes.Sqrt(shift, shift)
		lanes.Affine(shift, shift, float64(2*k+1-normals.Count)/2, 0)
		lanes.Add(first, first, shift)
	}
}

// A regionalWalk makes Metropolis-Hastings steps from a proposal that depends on the region:
//
//	q(x, ·) = (1-β) Σ_j λ_ij N(x, C_j) + β N(x, C),   for x in region i.
type regionalWalk struct {
	regions int
	// normals holds each region's C_j and then the global C.
	normals *lanes.Normals
	lambda  *lanes.Mat
	beta    float64
	// transitions holds the regions of each chain's last step.
	transitions []kernel.Transition
	y           *Candidate
	scratch     *lanes.Mat
}

func (a *Regions) newWalk(b *Block, initial *lanes.Normals) *regionalWalk {
	regions := initial.Count - 1
	w := &regionalWalk{
		regions: regions, normals: initial, lambda: b.Mat(regions * regions), beta: a.GlobalWeight,
		y: b.NewCandidate(), scratch: b.Mat(b.Dimension),
	}
	for range b.Chains {
		w.transitions = append(w.transitions, kernel.NewTransition(b.Width))
	}
	return w
}

// decide accepts with probability min(1, π(y)q(y,x) / π(x)q(x,y)), given the regions of x and y.
func (w *regionalWalk) decide(b *Block, c *Chain, t *kernel.Transition) {
	b.Evaluate(w.y.LogDensity, w.y.Y)
	acceptRegional(c.Record, w.y.Record, t.Record, w.normals.Mat, w.lambda, w.scratch, w.beta, w.regions, b.Dimension)
}

// acceptRegional is a variable so that the test of invariance can take the Hastings term away.
var acceptRegional = kernel.AcceptRegional
