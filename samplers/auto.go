package samplers

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/state"
)

// AutoName is what the tables call the sampler of a fit.
const AutoName = "auto"

// Auto is the method of a fit, for a block in which each chain has a lane of its own. Its search
// sets out from the prior or the bounds. Most of its steps are those of [AdaptiveMixture], and the others
// are moves that do not rely on that fit or on a funnel's map. It stops adapting after the burn-in.
type Auto struct {
	// Retries counts the attempts before this one. A retry moves every coordinate in turn,
	// and from the second on the mixture has twice the components.
	Retries int
	// Known holds the points that the earlier attempts found, as [Run.Findings] gives them.
	Known [][]float64
}

func (a *Auto) components(d int) int { return defaultComponents(d) * min(max(a.Retries, 1), 2) }

// period is the number of steps of which the last is no move of the mixture.
func (a *Auto) period() int {
	if a.Retries > 0 {
		return 2
	}
	return 4
}

// Cost implements [Costly].
func (a *Auto) Cost(d int) (evaluations, work float64) {
	if a.Retries > 0 {
		return float64(d+3) / 4, float64(2 * a.components(d))
	}
	return 1, float64(3 * a.components(d))
}

// Holds implements [Large]. The modes and the walk come to about as many normals as the mixture has.
func (a *Auto) Holds(run Extent) (normals, points float64) {
	return (&AdaptiveMixture{Components: 2 * a.components(run.Dimension)}).Holds(run)
}

// Start implements [Algorithm].
func (a *Auto) Start(b *Block) (Sampler, error) {
	request := warmUpRequest{components: a.components(b.Dimension), reparameterise: true, explore: true, known: a.Known}
	return begin(b, forward.Covariance{}, request, func(g *Guess) (*auto, error) {
		return &auto{a, newAdaptiveMixture(b, g), newMultiscaleWalk(b, g), newModeJump(b, g.modes)}, nil
	})
}

type auto struct {
	*Auto
	*adaptiveMixture
	walk *multiscaleWalk
	jump *modeJump
}

func (s *auto) Move(b *Block) {
	c, turn := b.Chains[0], b.Iteration/s.period()
	switch {
	case b.Iteration%s.period() != 0:
		s.adaptiveMixture.Move(b)
		return
	case turn%2 == 0:
		y := s.walk.propose(c)
		s.jump.replace(y, c)
		y.Weigh(b, c)
		s.jump.correct(y)
		y.Decide(c)
	case s.Retries == 0:
		s.walk.moveCoordinate(b, c, turn/2%b.Dimension)
	default:
		s.walk.sweep(b, c)
	}
	s.last[0].move.Local.Fill(1)
	s.readStates(b)
	s.evaluateAtStates()
}

func (s *auto) Adapt(b *Block) {
	switch {
	case b.Iteration > b.BurnIn:
	case b.Iteration%s.period() != 0:
		s.adaptiveMixture.Adapt(b)
	default:
		s.walk.adapt(b.Chains[0])
	}
}

func (s *auto) Code(c *state.Coder) { c.Values(s.adaptiveMixture, s.walk) }

// Findings returns where a fit's chains stand, and then the modes that their searches found, the heavier first.
func (r *Run) Findings() (points [][]float64) {
	for lane := range r.Width {
		points = append(points, r.Chains[0].X.Column(nil, lane))
	}
	for rank := 0; rank < mostModes && r.guess != nil; rank++ {
		for _, found := range r.guess.modes {
			if rank < len(found) {
				points = append(points, slices.Clone(found[rank].X))
			}
		}
	}
	return points
}
