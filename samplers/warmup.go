package samplers

import (
	"errors"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// Begin makes a sampler by calling start with the given covariance or, if there is none, with
// what the warm-up has found: a mixture of that many components (0 for the default), in
// coordinates in which no parameter has bounds.
//
// An algorithm's Start returns what Begin does. Before the warm-up, that is an error which asks
// for one, and the [Run] calls Start again whenever it has a guess.
func Begin[S any](b *Block, covariance forward.Covariance, components int, start func(*Guess) (*S, error)) (*S, error) {
	return begin(b, covariance, warmUpRequest{components: components}, start)
}

func begin[S any](b *Block, covariance forward.Covariance, request warmUpRequest, start func(*Guess) (*S, error)) (*S, error) {
	switch {
	case covariance.Given():
		walk, err := givenWalk(b, covariance)
		if err != nil {
			return nil, err
		}
		return start(&Guess{Walk: walk})
	case b.guess == nil:
		return nil, &request
	}
	return start(b.guess)
}

// givenWalk returns the proposal that the setting covariance describes.
func givenWalk(b *Block, covariance forward.Covariance) (*lanes.Normals, error) {
	walk := lanes.NewNormals(1, b.Dimension, b.Width)
	return walk, setting.At("covariance", forward.SetCovariance(walk, 0, covariance))
}

// A warmUpRequest is what a sampler asks of the warm-up.
type warmUpRequest struct {
	// components is the size of the mixture, or 0 for the default.
	components int
	// reparameterise is set by a sampler that can move in the coordinates of a straightened funnel.
	reparameterise bool
	// explore is set by a fit, whose search also climbs from what particles find, and from the known points.
	explore bool
	known   [][]float64
}

func (*warmUpRequest) Error() string { return "the sampler needs a warm-up" }

const (
	// The pilot runs in rounds that end at 1/8, 1/4 and 1/2 of the burn-in. Each starts
	// afresh from the last one's fit, and so forgets the way there and a wrong scale.
	pilotRounds = 3
	// shortestPilot is the fewest iterations from which a fit learns anything.
	shortestPilot = 20
)

// A warmUp finds the block's guess: first by a search, and then by the rounds of a pilot.
type warmUp struct {
	warmUpRequest
	// pilot is nil after the last round. It is an adaptive mixture, which needs no
	// differences, and corrects a guess where the modes say little about the mass.
	pilot *adaptiveMixture
	// rounds counts those that are left, with the pilot's own.
	rounds int
}

// startPilot starts the first of so many last rounds that is long enough, if any is.
func (w *warmUp) startPilot(b *Block, rounds int) {
	for w.pilot, w.rounds = nil, rounds; w.rounds > 0; w.rounds-- {
		if b.BurnIn>>w.rounds >= shortestPilot {
			w.pilot = newAdaptiveMixture(b, b.guess)
			return
		}
	}
}

// endRound takes the pilot's fit for the guess if its round is over, and reports whether it was.
func (w *warmUp) endRound(b *Block) bool {
	if b.Iteration < b.BurnIn>>w.rounds {
		return false
	}
	b.guess = newGuess(w.pilot.fit, w.pilot.steps, b.guess.findings)
	w.startPilot(b, w.rounds-1)
	return true
}

func (w *warmUp) code(c *state.Coder, b *Block) {
	c.Values(b.guess)
	if c.Ints(&w.rounds); w.rounds == 0 {
		w.pilot = nil
		return
	}
	if c.Restoring() {
		w.pilot = newAdaptiveMixture(b, b.guess)
	}
	c.Values(w.pilot)
}

// rescaled reports whether the chains move in other coordinates than the user's.
func (b *Block) rescaled() bool {
	space := b.Target.Space()
	return !space.Free() && b.Target.Transform() != space.Constrained()
}

var errRescaled = errors.New("is on the parameters' own scale, which the chains leave when a parameter has bounds and no covariance is given; give a covariance too, or leave this out")
