package samplers

import (
	"errors"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// Begin makes a sampler by calling start with the given covariance or, if there is
// none, with what the warm-up finds:
//
//  1. The chains move to the scale on which no parameter has bounds.
//  2. A search for modes gives a first guess, a mixture of that many components
//     (0 for the default). It costs extra evaluations.
//  3. For the first half of the burn-in, [Block.Advance] steps a pilot in place of
//     the sampler. Then start is called again with the pilot's fit, and what it
//     returns replaces the sampler in place.
func Begin[S any](b *Block, covariance forward.Covariance, components int, start func(*Guess) (*S, error)) (*S, error) {
	return begin(b, covariance, scouting{components: components}, start)
}

func begin[S any](b *Block, covariance forward.Covariance, plan scouting, start func(*Guess) (*S, error)) (*S, error) {
	if covariance.Given() {
		walk, err := givenWalk(b, covariance)
		if err != nil {
			return nil, err
		}
		return start(&Guess{Walk: walk})
	}
	b.Unbind()
	modes := b.searchModes(plan)
	if b.err != nil {
		return nil, b.err
	}
	guess := newGuess(modes, 0)
	s, err := start(guess)
	if err != nil {
		return nil, err
	}
	b.startPilot(guess, pilotRounds, func(better *Guess) {
		var fresh *S
		if fresh, b.err = start(better); b.err == nil {
			*s = *fresh
		}
	})
	return s, nil
}

// givenWalk returns the proposal that the setting covariance describes.
func givenWalk(b *Block, covariance forward.Covariance) (*lanes.Normals, error) {
	walk := lanes.NewNormals(1, b.Dimension, b.Width)
	return walk, setting.At("covariance", forward.SetCovariance(walk, 0, covariance))
}

const (
	// The pilot runs in rounds that end at 1/8, 1/4 and 1/2 of the burn-in. Each starts
	// afresh from the last one's fit, and so forgets the way there and a wrong scale.
	pilotRounds = 3
	// shortestPilot is the fewest iterations from which a fit learns anything.
	shortestPilot = 20
)

// A pilot is a round of the warm-up. It is an adaptive mixture, which needs no
// differences, and corrects a guess where the modes say little about the mass.
type pilot struct {
	*adaptiveMixture
	// rounds counts those that are left, with this one.
	rounds   int
	handOver func(*Guess)
}

func (b *Block) startPilot(g *Guess, rounds int, handOver func(*Guess)) {
	for ; rounds > 0; rounds-- {
		if b.BurnIn>>rounds >= shortestPilot {
			b.pilot = &pilot{newAdaptiveMixture(b, g.Mixture, g.Overall, untuned), rounds, handOver}
			return
		}
	}
}

func (p *pilot) Adapt(b *Block) {
	if p.adaptiveMixture.Adapt(b); b.Iteration < b.BurnIn>>p.rounds || b.err != nil {
		return
	}
	b.pilot = nil
	if guess := newGuess(p.fit, p.steps); p.rounds > 1 {
		b.startPilot(guess, p.rounds-1, p.handOver)
	} else {
		p.handOver(guess)
	}
}

// rescaled reports whether the chains move on another scale than the user's.
func (b *Block) rescaled() bool { return b.Chart.Scale == forward.Unbounded && !b.Chart.Space.Free() }

var errRescaled = errors.New("is on the parameters' own scale, which the chains leave when a parameter has bounds and no covariance is given; give a covariance too, or leave this out")
