package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/reparam"
	"github.com/roadrunner/roadrunner/state"
)

// The numbers in brackets are those of the equations in docs/default-sampler-method.md.

const (
	// A jump's standardised position has the correlation -antithetic with the last one (6). For
	// a perfect fit of one normal, that takes the variance of a mean to (1-r)/(1+r) = 0.54
	// of independent draws', and that of a variance to (1+r²)/(1-r²) = 1.2.
	antithetic = 0.3
	// localAcceptance is the acceptance rate that local moves aim for (14). It lies above a random walk's
	// 0.234 because all components share the step size, and the worst fitted of them must still move.
	localAcceptance = 0.4
	// After n steps, the jumps' mean acceptance probability is updated at the rate 1/√(n + rateOffset) (14).
	rateOffset = 400
)

// A proposalMixture is the density g (2), and the moves that leave it invariant. With the fitted
// normals N(μ_k, S_k), and a defensive Student t for the mean m and covariance V of the states,
//
//	g = (1-e) Σ_k w_k [(1-h) N(μ_k, S_k) + h t(μ_k, S_k)] + e t(m, V).
//
// It is a density of the coordinates u, which are the chains' own unless the lane is reparameterised.
// A move draws the component of g that x came from. A jump then goes to another component, at
// a nearly independent position; a local move makes a pCN step within the component.
type proposalMixture struct {
	// normals holds the fitted normals and then the defensive one, N(m, V).
	normals, fit, defensive *lanes.Normals
	// funnels takes the coordinates u to the chains' own.
	funnels reparam.Maps
	// tShare is h.
	tShare lanes.Vec
	// Each component has a weight, and the log of its normalising constant.
	weights, logConstants *lanes.Mat
	logGamma              float64

	// localShare of the moves are local, and localMoves counts them. The others are
	// jumps, whose mean acceptance probability is jumpAcceptance.
	localShare, localMoves, stepSize, jumpAcceptance lanes.Vec

	// last holds each chain's last proposal.
	last []*mixtureProposal
	// The rest is scratch space.
	logProposal     lanes.Vec
	centre, scratch *lanes.Mat
}

// A mixtureProposal is a candidate, the move that gave it, and the evaluations at both ends of that move.
type mixtureProposal struct {
	y        *Candidate
	move     kernel.Move
	atX, atY cachedEvaluation
}

// A cachedEvaluation is a point's coordinates u, the target's log density in those coordinates,
// and the results of [kernel.MixtureLogDensity] there. The other fields are rows of record.
type cachedEvaluation struct {
	record, u, responsibilities, residuals *lanes.Mat
	logTarget, logMixture                  lanes.Vec
}

func newProposalMixture(b *Block, fit *lanes.Normals, funnels reparam.Maps) *proposalMixture {
	d, count := b.Dimension, fit.Count+1
	g := &proposalMixture{
		normals: lanes.NewNormals(count, d, b.Width), funnels: funnels, logGamma: logGammaOfHalf(kernel.TDegrees + d),
		tShare: b.Vec(), weights: b.Mat(2 * count), logConstants: b.Mat(2 * count),
		localShare: b.Vec(), stepSize: lanes.NewVec(b.Width, min(1, math.Sqrt(OptimalScale(d)))),
		jumpAcceptance: lanes.NewVec(b.Width, 1), localMoves: b.Vec(),
		logProposal: b.Vec(), centre: b.Mat(d), scratch: b.Mat(d),
	}
	g.fit, g.defensive = g.normals.Range(0, fit.Count), g.normals.Range(fit.Count, count)
	copy(g.fit.Flat(), fit.Flat())
	for range b.Chains {
		g.last = append(g.last, &mixtureProposal{b.NewCandidate(), kernel.NewMove(d, b.Width), newCachedEvaluation(b, count), newCachedEvaluation(b, count)})
	}
	g.readStates(b)
	return g
}

// readStates caches the chains' states, and the target's log density there, in the coordinates u.
func (g *proposalMixture) readStates(b *Block) {
	for i, c := range b.Chains {
		x := g.last[i].atX
		g.funnels.Inverse(x.u, c.X)
		g.funnels.Forward(g.scratch, x.logTarget, x.u)
		lanes.Add(x.logTarget, x.logTarget, c.LogDensity)
	}
}

func newCachedEvaluation(b *Block, count int) cachedEvaluation {
	afterU := 2 + b.Dimension
	afterResponsibilities := afterU + 2*count
	m := b.Mat(afterResponsibilities + count*b.Dimension)
	return cachedEvaluation{m, m.Slice(2, afterU), m.Slice(afterU, afterResponsibilities), m.Slice(afterResponsibilities, m.Rows()), m.Row(0), m.Row(1)}
}

// logGammaOfHalf returns ln Γ(n/2), by Γ(x+1) = x·Γ(x).
func logGammaOfHalf(n int) float64 {
	sum := 0.0
	if n%2 == 1 {
		sum = lanes.LogOf(math.SqrtPi)
	}
	for twice := n - 2; twice > 0; twice -= 2 {
		sum += lanes.LogOf(float64(twice) / 2)
	}
	return sum
}

// setWeights sets the weights and normalising constants of the components, with e for the defensive one.
func (g *proposalMixture) setWeights(e float64) {
	kernel.MixtureWeights(g.weights, g.logConstants, g.normals.Mat, g.tShare, e, g.logGamma, g.normals.Count, g.normals.Dimension)
}

// evaluateAtStates evaluates g at every chain's state again, as any change of g requires.
func (g *proposalMixture) evaluateAtStates() {
	for _, p := range g.last {
		g.evaluate(p.atX)
	}
}

// evaluate sets ln g (2) and the responsibilities (3) at a point.
func (g *proposalMixture) evaluate(at cachedEvaluation) {
	kernel.MixtureLogDensity(at.logMixture, at.responsibilities, at.residuals, at.u, g.normals.Mat, g.logConstants, g.normals.Count)
}

func (g *proposalMixture) Move(b *Block) {
	for i, c := range b.Chains {
		p := g.last[i]
		// Propose y by a move that is reversible for g.
		g.propose(c, p)
		// Evaluate g at y, and the target, with the Jacobian of any reparameterisation.
		g.evaluate(p.atY)
		g.funnels.Forward(p.y.Y, p.atY.logTarget, p.atY.u)
		b.Evaluate(p.y.LogDensity, p.y.Y)
		lanes.Add(p.atY.logTarget, p.atY.logTarget, p.y.LogDensity)
		// Accept with probability min(1, π(y)g(x) / π(x)g(y)) (7).
		hastingsRatio(p.y.Odds, p.atY.logTarget, p.atX.logTarget, p.atY.logMixture, p.atX.logMixture)
		p.y.Decide(c)
		kernel.CopyWhere(p.atX.record, p.atY.record, c.Accepted)
	}
}

// propose sets the coordinates u of a chain's next candidate.
func (g *proposalMixture) propose(c *Chain, p *mixtureProposal) {
	p.y.Draw(c)
	c.Random.Normals(p.move.Chi)
	c.Random.Uniforms(p.move.Uniforms)
	// Choose the kind of move, the component of x (3), and that of y (4).
	kernel.ChooseComponents(p.move.Record, p.atX.responsibilities, g.weights, p.y.Choice, g.localShare, g.normals.Dimension)
	// Standardise x in its component (5), make a pCN step, and map the result into y's component (6).
	kernel.PCN(g.centre, p.y.Z, p.move.Record, p.atX.residuals, g.normals.Mat, g.scratch, g.stepSize, antithetic, g.normals.Count)
	kernel.Walk(p.atY.u, g.centre, p.y.Z, g.normals.Mat, p.move.Normal, g.normals.Count)
}

// logProposalDensity returns about the log density with which y was drawn (8). The next call overwrites it.
func (g *proposalMixture) logProposalDensity(p *mixtureProposal) lanes.Vec {
	kernel.ProposalLogDensity(g.logProposal, p.atY.logMixture, p.move.Local, g.stepSize, float64(g.normals.Dimension))
	return g.logProposal
}

// adaptMoves updates the step size, or the jumps' mean acceptance probability, from the n-th proposal (14).
func (g *proposalMixture) adaptMoves(p *mixtureProposal, n int) {
	kernel.RobbinsMonro(g.jumpAcceptance, g.stepSize, g.localMoves, p.move.Local, p.y.Odds, 1/math.Sqrt(float64(n+rateOffset)), localAcceptance)
}

func (g *proposalMixture) Code(c *state.Coder) {
	c.Values(g.normals, g.tShare, g.weights, g.logConstants, g.localShare, g.localMoves, g.stepSize, g.jumpAcceptance)
	for _, p := range g.last {
		c.Values(p.atX.record)
	}
}

// hastingsRatio is a variable so that the test of invariance can take g out of it.
var hastingsRatio = kernel.HastingsRatio
