package samplers

import "github.com/roadrunner/roadrunner/lanes"

// A Chain is one chain of every replicate in a block.
type Chain struct {
	// X is the state, and LogDensity the target's value there.
	X          *lanes.Mat
	LogDensity lanes.Vec
	// Accepted is 1 where the last step moved, and Jump is the squared length of that move.
	Accepted, Jump lanes.Vec
	Random         *lanes.Streams

	// dispersed is set if the chain was given no start.
	dispersed bool
}

func (b *Block) newChain(random *lanes.Streams) *Chain {
	return &Chain{X: b.Mat(b.Dimension), LogDensity: b.Vec(), Accepted: b.Vec(), Jump: b.Vec(), Random: random}
}

// A Candidate is a proposed state on its way to being accepted or rejected.
type Candidate struct {
	// Y is the state, and LogDensity the target's value there.
	Y          *lanes.Mat
	LogDensity lanes.Vec
	// Odds is the probability of accepting it, before that is capped at 1.
	Odds lanes.Vec
	// Z holds d standard normals. Choice and Threshold are uniform on (0, 1): one
	// to choose among proposals, and one to compare with Odds.
	Z                 *lanes.Mat
	Choice, Threshold lanes.Vec

	uniforms *lanes.Mat
	// only is 0 in every lane: the choice among one normal.
	only lanes.Vec
}

// NewCandidate returns room for the proposals of one chain at a time.
func (b *Block) NewCandidate() *Candidate {
	u := b.Mat(2)
	return &Candidate{
		Y: b.Mat(b.Dimension), LogDensity: b.Vec(), Odds: b.Vec(),
		Z: b.Mat(b.Dimension), Choice: u.Row(0), Threshold: u.Row(1), uniforms: u, only: b.Vec(),
	}
}

// Draw takes a step's random numbers from the chain's stream. Every sampler takes
// the same ones, used or not, so samplers are compared on common random numbers.
func (y *Candidate) Draw(c *Chain) {
	c.Random.Normals(y.Z)
	c.Random.Uniforms(y.uniforms)
}

// Walk sets Y to centre plus a step with the covariance of one normal. It uses up Z.
func (y *Candidate) Walk(centre *lanes.Mat, step *lanes.Normals) {
	lanes.Walk(y.Y, centre, y.Z, step.Mat, y.only, 1)
}

// Weigh evaluates the target at Y and sets Odds to π(y)/π(x).
func (y *Candidate) Weigh(b *Block, c *Chain) {
	b.Evaluate(y.LogDensity, y.Y)
	lanes.Odds(y.Odds, y.LogDensity, c.LogDensity)
}

// Decide moves the chain to Y with probability min(1, Odds).
func (y *Candidate) Decide(c *Chain) {
	lanes.Accept(c.X, c.LogDensity, c.Accepted, c.Jump, y.Y, y.LogDensity, y.Odds, y.Threshold)
}
