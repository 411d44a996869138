package samplers

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("raptor", "Regional adaptation with the regions of a normal mixture that online EM fits.",
		func() Algorithm { return &RAPTOR{defaultRegions()} })
}

// RAPTOR is regional adaptation with online recursion (Bai, Craiu and Di Narzo 2011).
type RAPTOR struct{ Regions }

type raptor struct {
	*regionalWalk
	moments *Moments
	// fitted is the regions' part of the moments.
	fitted *lanes.Normals
	// components holds the regions' proposals. With their covariances divided by proposalScale,
	// they are the fitted mixture's normals. logConstants holds the logs of their normalising constants.
	components    *lanes.Normals
	proposalScale float64
	logConstants  *lanes.Mat
	// atX and atY hold the components' log densities at each chain's last x and y.
	atX, atY []*lanes.Mat
	// responsibilities is the components' rows of the moments' weights.
	responsibilities *lanes.Mat
	delay            delay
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
	s := &raptor{regionalWalk: a.newWalk(b, initial), moments: a.newMoments(b, g, initial), proposalScale: 1, delay: a.newDelay(b)}
	s.components, s.logConstants, s.responsibilities = initial.Range(0, s.regions), b.Mat(s.regions), s.moments.weights.Slice(0, s.regions)
	s.fitted = s.moments.Range(0, s.regions)
	for k := range s.regions {
		// Region k proposes from component k alone, whose scatter matrix is divided by its whole weight, as in EM.
		s.lambda.Row(k*s.regions + k).Fill(1)
		s.moments.lostDegrees[k] = 0
	}
	// The starts enter the global moments only.
	s.responsibilities.Flat().Fill(0)
	for _, c := range b.Chains {
		s.moments.Add(c.X)
		s.atX, s.atY = append(s.atX, b.Mat(s.regions)), append(s.atY, b.Mat(s.regions))
	}
	kernel.LogConstants(s.logConstants, s.components.Mat, b.Dimension)
	s.delay.update(b)
	s.useAdapted()
	return s, nil
}

func (s *raptor) Move(b *Block) {
	for i, c := range b.Chains {
		t := &s.transitions[i]
		// Propose y ~ q(x, ·). A point's region is that of its likeliest component.
		kernel.ComponentLogDensities(s.atX[i], t.From, c.X, s.components.Mat, s.logConstants, s.scratch, s.proposalScale)
		s.y.Draw(c)
		kernel.ProposeRegional(s.y.Record, t.Record, c.Record, s.normals.Mat, s.lambda, s.beta, s.regions, b.Dimension)
		kernel.ComponentLogDensities(s.atY[i], t.To, s.y.Y, s.components.Mat, s.logConstants, s.scratch, s.proposalScale)
		s.decide(b, c, t)
	}
}

func (s *raptor) Adapt(b *Block) {
	// E step: every new state's responsibilities, under the components that the step used.
	for i, c := range b.Chains {
		kernel.Responsibilities(s.atX[i], s.atY[i], c.Accepted, s.components.Mat, s.moments.priorCount, b.Dimension)
	}
	// M step: each state enters the components with those weights, and the global moments with the weight 1.
	for i, c := range b.Chains {
		copy(s.responsibilities.Flat(), s.atX[i].Flat())
		s.moments.Add(c.X)
	}
	s.delay.update(b)
	s.useAdapted()
}

// useAdapted switches to the fitted components after step t0.
func (s *raptor) useAdapted() {
	if s.delay.over {
		s.normals, s.components, s.proposalScale = s.moments.Normals, s.fitted, s.moments.scale
		kernel.LogConstants(s.logConstants, s.components.Mat, s.components.Dimension)
	}
}

func (s *raptor) Code(c *state.Coder) {
	c.Values(s.moments, &s.delay)
	s.useAdapted()
}

// mixture returns one lane's components, with their own covariances and weights that sum to 1.
func (s *raptor) mixture(lane int) *lanes.Normals {
	components, total := s.components.Lane(lane), 0.0
	for k := range s.regions {
		total += components.Weight(k)[0] + s.moments.priorCount
	}
	for k := range s.regions {
		components.Weight(k)[0] = (components.Weight(k)[0] + s.moments.priorCount) / total
		components.Divisor(k)[0] *= s.proposalScale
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
