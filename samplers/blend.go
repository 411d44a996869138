package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

type blend struct {
	normals, fit, broad *lanes.Normals
	weights, heights    *lanes.Mat
	heavy               lanes.Vec
	logGamma            float64

	localShare, step, jumpChance, localMoves lanes.Vec

	trails                         []*trail
	from, to, choice               lanes.Vec
	centre, chi, uniforms, scratch *lanes.Mat
}

type trail struct {
	y        *Candidate
	local    lanes.Vec
	atX, atY *view
}

type view struct {
	all, shares, residuals *lanes.Mat
	logDensity             lanes.Vec
}

func newBlend(b *Block, fit *lanes.Normals) *blend {
	d, count := b.Dimension, fit.Count+1
	g := &blend{
		normals: lanes.NewNormals(count, d, b.Width), weights: b.Mat(2 * count), heights: b.Mat(2 * count), heavy: b.Vec(),
		logGamma:   logGammaOfHalf(lanes.HeavyFreedom + d),
		localShare: b.Vec(), localMoves: b.Vec(), jumpChance: lanes.NewVec(b.Width, 1),
		step: lanes.NewVec(b.Width, min(1, math.Sqrt(optimalScale(d)))),
		from: b.Vec(), to: b.Vec(), choice: b.Vec(),
		centre: b.Mat(d), chi: b.Mat(lanes.HeavyFreedom + d), uniforms: b.Mat(lanes.BlendUniforms), scratch: b.Mat(d),
	}
	g.fit, g.broad = g.normals.Range(0, fit.Count), g.normals.Range(fit.Count, count)
	copy(g.fit.Flat(), fit.Flat())
	for range b.Chains {
		g.trails = append(g.trails, &trail{b.NewCandidate(), b.Vec(), newView(b, count), newView(b, count)})
	}
	return g
}

func newView(b *Block, count int) *view {
	all := b.Mat(1 + 2*count + count*b.Dimension)
	return &view{all, all.Slice(1, 1+2*count), all.Slice(1+2*count, all.Rows()), all.Row(0)}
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

func (g *blend) apportion(defence float64) {
	lanes.Apportion(g.weights, g.heights, g.normals.Mat, defence, g.heavy, g.logGamma, kSpread, g.normals.Count, g.normals.Dimension)
}

func (g *blend) survey(b *Block) {
	for i, c := range b.Chains {
		g.look(g.trails[i].atX, c.X)
	}
}

func (g *blend) look(v *view, x *lanes.Mat) {
	lanes.Survey(v.logDensity, v.shares, v.residuals, x, g.normals.Mat, g.heights, kSpread, g.normals.Count)
}

func (g *blend) Move(b *Block) {
	for i, c := range b.Chains {
		t := g.trails[i]
		g.propose(c, t)
		g.look(t.atY, t.y.Y)
		b.Evaluate(t.y.LogDensity, t.y.Y)
		lanes.CorrectedOdds(t.y.Odds, t.y.LogDensity, c.LogDensity, t.atY.logDensity, t.atX.logDensity)
		t.y.Decide(c)
		lanes.CopyWhere(t.atX.all, t.atY.all, c.Accepted)
	}
}

func (g *blend) propose(c *Chain, t *trail) {
	t.y.Draw(c)
	c.Random.Normals(g.chi)
	c.Random.Uniforms(g.uniforms)
	lanes.Below(t.local, t.y.Choice, g.localShare)
	lanes.ChooseParts(g.from, g.to, t.local, t.atX.shares, g.weights, g.uniforms)
	lanes.Carry(g.centre, t.y.Z, g.choice, g.from, g.to, t.local, g.step, t.atX.residuals, g.normals.Mat, g.chi, g.uniforms, g.scratch, kRecoil, kSpread, g.normals.Count)
	lanes.Walk(t.y.Y, g.centre, t.y.Z, g.normals.Mat, g.choice, g.normals.Count)
}

func (g *blend) pace(t *trail, steps int) {
	lanes.Pace(g.jumpChance, g.step, g.localMoves, t.local, t.y.Odds, 1/math.Sqrt(float64(steps+400)), kGoal)
}
