package samplers

import (
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("raptor", "Regional adaptation with the regions of a normal mixture that online EM fits.",
		func() Algorithm { return &RAPTOR{defaultRegions()} })
}

// RAPTOR is regional adaptation with online recursion (Bai, Craiu and Di Narzo 2011).
type RAPTOR struct{ Regions }

type raptor struct {
	*regionalWalk
	moments *moments
	// components are the fitted mixture's normals, once their covariances, which are
	// the proposals', are divided by narrowing. Their heights change with them.
	components *lanes.Normals
	narrowing  float64
	heights    *lanes.Mat
	// atX and atY hold the components' log densities at each chain's last x and y.
	atX, atY []*lanes.Mat
	// shares is the components' part of the moments' weights.
	shares *lanes.Mat
	t0     int
}

// Start implements [Algorithm].
func (a *RAPTOR) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, a.count(), func(g *Guess) (*raptor, error) { return a.start(b, g) })
}

func (a *RAPTOR) start(b *Block, g *Guess) (*raptor, error) {
	initial, err := a.initial(b, g)
	if err != nil {
		return nil, err
	}
	s := &raptor{regionalWalk: a.newWalk(b, initial), moments: a.newMoments(b, g, initial), narrowing: 1, t0: b.Iteration + a.AdaptAfter}
	s.components, s.heights, s.shares = initial.Range(0, s.regions), b.Mat(s.regions), s.moments.weights.Slice(0, s.regions)
	for k := range s.regions {
		// Region k proposes from component k alone, whose moments are EM's: divided by the whole weight.
		s.lambda.Row(k*s.regions + k).Fill(1)
		s.moments.lost[k] = 0
	}
	// The starts enter the global moments only.
	s.shares.Flat().Fill(0)
	for _, c := range b.Chains {
		s.moments.add(c.X)
		s.atX, s.atY = append(s.atX, b.Mat(s.regions)), append(s.atY, b.Mat(s.regions))
	}
	lanes.Heights(s.heights, s.components.Mat, b.Dimension)
	s.adopt(b)
	return s, nil
}

func (s *raptor) Move(b *Block) {
	for i, c := range b.Chains {
		t := &s.trips[i]
		// Propose y ~ q(x, ·). A point's region is that of its likeliest component.
		lanes.Components(s.atX[i], t.Here, c.X, s.components.Mat, s.heights, s.scratch, s.narrowing)
		s.y.Draw(c)
		lanes.Propose(s.y.Record, t.Record, c.Record, s.normals.Mat, s.lambda, s.beta, s.regions, b.Dimension)
		lanes.Components(s.atY[i], t.There, s.y.Y, s.components.Mat, s.heights, s.scratch, s.narrowing)
		s.decide(b, c, t)
	}
}

func (s *raptor) Adapt(b *Block) {
	// E step: every new state's responsibilities, under the components that the step used.
	for i, c := range b.Chains {
		lanes.Responsibilities(s.atX[i], s.atY[i], c.Accepted, s.components.Mat, s.moments.prior, b.Dimension)
	}
	// M step: each state enters the components by those shares, and the global moments whole.
	for i, c := range b.Chains {
		copy(s.shares.Flat(), s.atX[i].Flat())
		s.moments.add(c.X)
	}
	s.adopt(b)
}

// adopt lets the fitted components drive the steps after t0.
func (s *raptor) adopt(b *Block) {
	if b.Iteration == s.t0 {
		s.normals, s.components, s.narrowing = s.moments.Normals, s.moments.Range(0, s.regions), s.moments.scale
	}
	if b.Iteration >= s.t0 {
		lanes.Heights(s.heights, s.components.Mat, b.Dimension)
	}
}

// mixture returns one lane's components, with their own covariances and weights that sum to 1.
func (s *raptor) mixture(lane int) *lanes.Normals {
	components, total := s.components.Lane(lane), 0.0
	for k := range s.regions {
		total += components.Weight(k)[0] + s.moments.prior
	}
	for k := range s.regions {
		components.Weight(k)[0] = (components.Weight(k)[0] + s.moments.prior) / total
		components.Divisor(k)[0] *= s.narrowing
	}
	return components
}

func (s *raptor) Partition(lane int) Partition {
	return Partition{ByNormals, s.regions, s.mixture(lane).Flat()}
}

func (s *raptor) Adaptation(lane int) []Quantity {
	return slices.Concat(
		describeStates(s.moments.states(lane), s.regions),
		describeProposals(s.normals.Lane(lane), s.regions),
		describeWeights(s.mixture(lane)),
	)
}
