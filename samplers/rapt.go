package samplers

import (
	"cmp"
	"errors"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("rapt", "Regional adaptation: a proposal for each side of a fixed plane.",
		func() Algorithm { return &RAPT{Regions: defaultRegions()} })
}

// RAPT is regional adaptation on a fixed partition (Craiu, Rosenthal and Yang 2009).
type RAPT struct {
	Regions
	Plane *Plane `json:"plane,omitempty" help:"The plane between two regions at the start. Without it, a point belongs to the nearest of region_means."`
}

// A Plane splits space in two: region 1 is where normal·x ≥ offset.
type Plane struct {
	Normal forward.Vector `json:"normal" required:"true" help:"A vector that points into region 1."`
	Offset float64        `json:"offset" help:"Region 1 is where normal · x is at least this."`
}

type rapt struct {
	*regionalWalk
	planes  *lanes.Mat
	moments *Moments
	// inRegion is the regions' rows of the moments' weights: 1 for the region of the next state, and else 0.
	inRegion *lanes.Mat
	// learntLambda holds the mixing weights that are used after t0. They follow from how often each
	// proposal was tried in each region, and from its mean squared jump there.
	learntLambda, tries, meanJumps *lanes.Mat
	delay                          delay
}

// Start implements [Algorithm].
func (a *RAPT) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, a.count(), func(g *Guess) (*rapt, error) { return a.start(b, g) })
}

func (a *RAPT) start(b *Block, g *Guess) (*rapt, error) {
	initial, err := a.initial(b, g)
	if err != nil {
		return nil, err
	}
	s := &rapt{regionalWalk: a.newWalk(b, initial), moments: a.newMoments(b, g, initial), delay: a.newDelay(b)}
	if a.Plane != nil && b.rescaled() {
		return nil, setting.At("plane", errRescaled)
	}
	if s.planes, err = a.planes(initial.Range(0, s.regions)); err != nil {
		return nil, setting.At("plane", err)
	}
	s.lambda.Flat().Fill(1 / float64(s.regions))
	s.learntLambda, s.tries, s.meanJumps = s.lambda.Clone(), b.Mat(s.lambda.Rows()), b.Mat(s.lambda.Rows())
	s.inRegion = s.moments.weights.Slice(0, s.regions)
	for _, c := range b.Chains {
		s.addToRegion(c.X, b.Vec())
	}
	s.delay.update(b)
	s.useAdapted()
	return s, nil
}

// planes returns the partition at the start.
func (a *RAPT) planes(regions *lanes.Normals) (*lanes.Mat, error) {
	if a.Plane == nil {
		planes, centres := kernel.NewPlanes(regions.Count, regions.Dimension, regions.Width()), regions.Clone()
		for k := range centres.Count {
			centres.Weight(k).Fill(1)
		}
		kernel.Bisect(planes, centres.Mat, centres.Count, centres.Dimension)
		return planes, nil
	}
	if regions.Count != 2 {
		return nil, errors.New("makes only two regions; for more, leave it out and give region_means")
	}
	normal, err := a.Plane.Normal.Resolve(regions.Dimension)
	if !slices.ContainsFunc(normal, func(x float64) bool { return x != 0 }) {
		return nil, setting.At("normal", cmp.Or(err, errors.New("is 0, which points nowhere; give a vector across the plane")))
	}
	return lanes.Repeat(append([]float64{a.Plane.Offset}, normal...), regions.Width()), nil
}

func (s *rapt) Move(b *Block) {
	for i, c := range b.Chains {
		t := &s.transitions[i]
		// Propose y ~ q(x, ·), the mixture for the side of the planes that x is on.
		s.y.Draw(c)
		kernel.ProposeBetweenPlanes(s.y.Record, t.Record, c.Record, s.normals.Mat, s.lambda, s.planes, s.beta, s.regions, b.Dimension)
		s.decide(b, c, t)
	}
}

func (s *rapt) Adapt(b *Block) {
	for i, c := range b.Chains {
		// The proposal that makes the longest jumps from a region gains weight there.
		kernel.UpdateMixingWeights(s.learntLambda, s.tries, s.meanJumps, s.inRegion, s.transitions[i].Record, c.Accepted, c.Jump)
		// The new state enters the global moments and those of its own region.
		s.moments.Add(c.X)
	}
	s.delay.update(b)
	s.useAdapted()
}

// useAdapted switches to the adapted proposals and mixing weights after step t0.
func (s *rapt) useAdapted() {
	if s.delay.over {
		s.normals, s.lambda = s.moments.Normals, s.learntLambda
	}
}

// addToRegion adds x to the global moments and to those of the region that it lies in now. It sets region to that one.
func (s *rapt) addToRegion(x *lanes.Mat, region lanes.Vec) {
	kernel.Region(region, x, s.planes, s.regions)
	kernel.OneHot(s.inRegion, region)
	s.moments.Add(x)
}

func (s *rapt) Code(c *state.Coder) {
	c.Values(s.planes, s.moments, s.learntLambda, s.tries, s.meanJumps, &s.delay)
	s.useAdapted()
}

func (s *rapt) Partition(lane int) Partition {
	return Partition{ByPlanes, s.regions, s.planes.Column(nil, lane)}
}

func (s *rapt) Adaptation(lane int) []Quantity {
	return slices.Concat(
		describeStates(s.moments.states(lane), s.regions),
		describeProposals(s.normals.Lane(lane), s.regions),
		describeMatrix("lambda", 0, s.lambda.Column(nil, lane), s.regions),
		describePlanes(s.planes.Column(nil, lane), s.regions),
	)
}
