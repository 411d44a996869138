package samplers

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("roadrunner", "RAPT with a plane that moves to lie between the regions' means.",
		func() Algorithm { return &RoadRunner{RAPT: RAPT{Regions: defaultRegions()}} })
}

// RoadRunner is RAPT with an adaptive partition.
type RoadRunner struct {
	RAPT
	Reassign      bool `json:"reassign,omitempty" help:"Version 2: at t0, sort the states so far again by the new plane."`
	WeightedPlane bool `json:"weighted_plane,omitempty" help:"Put the plane where both means are equally many of their own standard deviations away, not midway."`
}

type roadRunner struct {
	*rapt
	settings *RoadRunner
	// regional is the moments of the regions, without the global ones.
	regional *lanes.Normals
	// For version 2, early holds the states up to t0 and empty the moments before any.
	early []*lanes.Mat
	empty *lanes.Normals
}

// Start implements [Algorithm].
func (a *RoadRunner) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, a.count(), func(g *Guess) (*roadRunner, error) { return a.start(b, g) })
}

func (a *RoadRunner) start(b *Block, g *Guess) (*roadRunner, error) {
	r, err := a.RAPT.start(b, g)
	if err != nil {
		return nil, err
	}
	s := &roadRunner{rapt: r, settings: a, regional: r.moments.Range(0, r.regions)}
	if a.Reassign && a.AdaptAfter > 0 {
		s.empty = a.newMoments(b, g, r.normals).Normals
		s.remember(b)
	}
	return s, nil
}

func (s *roadRunner) Adapt(b *Block) {
	s.rapt.Adapt(b)
	if s.settings.Reassign && b.Iteration <= s.delay.t0 {
		s.remember(b)
	}
	if s.delay.over {
		s.placePlanes()
	}
	if s.settings.Reassign && b.Iteration == s.delay.t0 {
		s.reassign(b)
		s.placePlanes()
	}
}

func (s *roadRunner) Code(c *state.Coder) {
	c.Values(s.rapt)
	state.List(c, &s.early, func(x **lanes.Mat, c *state.Coder) {
		if c.Restoring() {
			*x = lanes.NewMat(s.regional.Dimension, s.regional.Width())
		}
		c.Values(*x)
	})
}

func (s *roadRunner) placePlanes() {
	kernel.Bisect(s.planes, s.regional.Mat, s.regions, s.regional.Dimension)
	if s.settings.WeightedPlane {
		kernel.Balance(s.planes, s.regional.Mat, s.regions, s.regional.Dimension)
	}
}

func (s *roadRunner) remember(b *Block) {
	for _, c := range b.Chains {
		s.early = append(s.early, c.X.Clone())
	}
}

// reassign builds the moments again, with the states so far sorted by the present planes.
func (s *roadRunner) reassign(b *Block) {
	copy(s.moments.Flat(), s.empty.Flat())
	region := b.Vec()
	for _, x := range s.early {
		s.addToRegion(x, region)
	}
	s.early = nil
}
