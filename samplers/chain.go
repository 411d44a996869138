package samplers

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A Chain is one chain in every lane of a block.
type Chain struct {
	lanes.State
	Random *lanes.Streams

	// dispersed is set if the chain was given no start.
	dispersed bool
	// settled is where the check for improper targets first saw it after the burn-in.
	settled []float64
}

// Code implements [state.Value].
func (c *Chain) Code(coder *state.Coder) {
	coder.Values(c.Record, c.Random)
	coder.Slices(&c.settled)
}

// Dispersed reports whether the chain was given no start.
func (c *Chain) Dispersed() bool { return c.dispersed }

func (b *Block) newChain(random *lanes.Streams) *Chain {
	return &Chain{State: lanes.NewState(b.Dimension, b.Width), Random: random}
}

// A Candidate is a proposed state on its way to being accepted or rejected.
type Candidate struct {
	lanes.Candidate
	// only is 0 in every lane: the choice among one normal.
	only lanes.Vec
}

// NewCandidate returns room for the proposals of one chain at a time.
func (b *Block) NewCandidate() *Candidate {
	return &Candidate{lanes.NewCandidate(b.Dimension, b.Width), b.Vec()}
}

// Draw takes a step's random numbers from the chain's stream. Every sampler takes
// the same ones, used or not, so samplers are compared on common random numbers.
func (y *Candidate) Draw(c *Chain) {
	c.Random.Normals(y.Z)
	c.Random.Uniforms(y.Uniforms)
}

// Walk sets Y to centre plus a step with the covariance of one normal.
// If that has a single lane, all lanes share it.
func (y *Candidate) Walk(centre *lanes.Mat, step *lanes.Normals) {
	if step.Width() == 1 {
		kernel.WalkShared(y.Y, centre, y.Z, step.Flat())
		return
	}
	kernel.Walk(y.Y, centre, y.Z, step.Mat, y.only, 1)
}

// Weigh evaluates the target at Y and sets Odds to π(y)/π(x).
func (y *Candidate) Weigh(b *Block, c *Chain) {
	b.Evaluate(y.LogDensity, y.Y)
	kernel.AcceptanceRatio(y.Odds, y.LogDensity, c.LogDensity)
}

// Decide moves the chain to Y with probability min(1, Odds).
func (y *Candidate) Decide(c *Chain) { kernel.Accept(c.Record, y.Record, y.Y.Rows()) }
