package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// heavySpread gives a heavy part four times the covariance of its normal.
	heavySpread = 8
	// A jump's standardised position has the correlation -recoil with the last one. For
	// a perfect fit of one normal, that takes the variance of a mean to (1-r)/(1+r) = 0.54
	// of independent draws', and that of a variance to (1+r²)/(1-r²) = 1.2.
	recoil = 0.3
	// localAcceptance is what local moves aim for. It lies above a random walk's 0.234
	// because the step is the same for all parts, and the worst of them must still move.
	localAcceptance = 0.4
	// The mean chance of a jump forgets at the rate 1/√(n + settling) after n steps.
	settling = 400
)

// A blend is the density g, and the moves that leave it invariant. With the fit's
// components N(μ_k, S_k), and a Student t for the mean m and covariance V of the states,
//
//	g = (1-e) Σ_k w_k [(1-h) N(μ_k, S_k) + h t(μ_k, S_k)] + e t(m, V).
//
// It lives in the coordinates u of the block's warps, where those are not the chains' own.
// A move draws the part of g that x came from. A jump then goes to another part, at
// a nearly independent position; a local move makes a Crank-Nicolson step within the part.
type blend struct {
	// normals holds the fit's components and then the defence, N(m, V).
	normals, fit, defence *lanes.Normals
	// heavy is h. Each part has a weight, and a log density at its mean.
	heavy            lanes.Vec
	weights, heights *lanes.Mat
	logGamma         float64

	// localShare of the moves are local, with the given step. The others are accepted with about jumpChance.
	localShare, step, jumpChance, localMoves lanes.Vec

	trails []*trail
	// The rest is room for one move.
	from, to, choice, logDrawn     lanes.Vec
	centre, chi, uniforms, scratch *lanes.Mat
}

// A trail is a chain's last move.
type trail struct {
	y        *Candidate
	local    lanes.Vec
	atX, atY view
}

// A view is a point's coordinates u, the target's log density in them, and what
// [lanes.Survey] tells of it. It is kept, as all, until the chain moves.
type view struct {
	all, u, shares, residuals *lanes.Mat
	logTarget, logBlend       lanes.Vec
}

func newBlend(b *Block, fit *lanes.Normals) *blend {
	d, count := b.Dimension, fit.Count+1
	g := &blend{
		normals: lanes.NewNormals(count, d, b.Width), logGamma: logGammaOfHalf(lanes.HeavyFreedom + d),
		heavy: b.Vec(), weights: b.Mat(2 * count), heights: b.Mat(2 * count),
		localShare: b.Vec(), step: lanes.NewVec(b.Width, min(1, math.Sqrt(optimalScale(d)))),
		jumpChance: lanes.NewVec(b.Width, 1), localMoves: b.Vec(),
		from: b.Vec(), to: b.Vec(), choice: b.Vec(), logDrawn: b.Vec(),
		centre: b.Mat(d), chi: b.Mat(lanes.HeavyFreedom + d), uniforms: b.Mat(lanes.BlendUniforms), scratch: b.Mat(d),
	}
	g.fit, g.defence = g.normals.Range(0, fit.Count), g.normals.Range(fit.Count, count)
	copy(g.fit.Flat(), fit.Flat())
	for range b.Chains {
		g.trails = append(g.trails, &trail{b.NewCandidate(), b.Vec(), newView(b, count), newView(b, count)})
	}
	g.locate(b)
	return g
}

// locate finds the chains' states in the blend's coordinates.
func (g *blend) locate(b *Block) {
	for i, c := range b.Chains {
		x := g.trails[i].atX
		b.warps.undo(x.u, x.logTarget, c.X)
		lanes.Add(x.logTarget, x.logTarget, c.LogDensity)
	}
}

func newView(b *Block, count int) view {
	shares := 2 + b.Dimension
	residuals := shares + 2*count
	all := b.Mat(residuals + count*b.Dimension)
	return view{all, all.Slice(2, shares), all.Slice(shares, residuals), all.Slice(residuals, all.Rows()), all.Row(0), all.Row(1)}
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

// apportion weighs the parts, with e for the defence.
func (g *blend) apportion(e float64) {
	lanes.Apportion(g.weights, g.heights, g.normals.Mat, e, g.heavy, g.logGamma, heavySpread, g.normals.Count, g.normals.Dimension)
}

// survey looks at every chain's state afresh, as a change of the blend requires.
func (g *blend) survey() {
	for _, t := range g.trails {
		g.look(t.atX)
	}
}

func (g *blend) look(v view) {
	lanes.Survey(v.logBlend, v.shares, v.residuals, v.u, g.normals.Mat, g.heights, heavySpread, g.normals.Count)
}

func (g *blend) Move(b *Block) {
	for i, c := range b.Chains {
		t := g.trails[i]
		// 1. Propose y by a move that is reversible for g.
		g.propose(c, t)
		// 2. Accept with probability min(1, π(y)g(x) / π(x)g(y)).
		g.look(t.atY)
		b.warps.apply(t.y.Y, t.atY.logTarget, t.atY.u)
		b.Evaluate(t.y.LogDensity, t.y.Y)
		lanes.Add(t.atY.logTarget, t.atY.logTarget, t.y.LogDensity)
		correctedOdds(t.y.Odds, t.atY.logTarget, t.atX.logTarget, t.atY.logBlend, t.atX.logBlend)
		t.y.Decide(c)
		lanes.CopyWhere(t.atX.all, t.atY.all, c.Accepted)
	}
}

func (g *blend) propose(c *Chain, t *trail) {
	t.y.Draw(c)
	c.Random.Normals(g.chi)
	c.Random.Uniforms(g.uniforms)
	lanes.Less(t.local, t.y.Choice, g.localShare)
	lanes.ChooseParts(g.from, g.to, t.local, t.atX.shares, g.weights, g.uniforms)
	lanes.Carry(g.centre, t.y.Z, g.choice, g.from, g.to, t.local, g.step, t.atX.residuals, g.normals.Mat, g.chi, g.uniforms, g.scratch, recoil, heavySpread, g.normals.Count)
	lanes.Walk(t.atY.u, g.centre, t.y.Z, g.normals.Mat, g.choice, g.normals.Count)
}

// drawnWith returns about the log density with which a move's y was drawn. The next call overwrites it.
func (g *blend) drawnWith(t *trail) lanes.Vec {
	lanes.Drawn(g.logDrawn, t.atY.logBlend, t.local, g.step, float64(g.normals.Dimension))
	return g.logDrawn
}

// pace learns from the n-th move how often jumps succeed, and how long a local step can be.
func (g *blend) pace(t *trail, n int) {
	lanes.Pace(g.jumpChance, g.step, g.localMoves, t.local, t.y.Odds, 1/math.Sqrt(float64(n+settling)), localAcceptance)
}

// correctedOdds is a variable so that the test of invariance can take the blend out of it.
var correctedOdds = lanes.CorrectedOdds
