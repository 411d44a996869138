package samplers

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func formulaOf(parameters forward.Parameters, lines ...formula.Line) forward.Target {
	return must((&formula.Model{Parameters: parameters, Density: lines}).Target())
}

func vector(name string, size int) forward.Parameters {
	return forward.Parameters{{Name: name, Value: forward.Parameter{Size: size}}}
}

// fitLanes addresses the four chains of each of so many replicates.
func fitLanes(first, count int) lanes.Replicates {
	return lanes.Replicates{Seed: 1, First: 4 * first, Count: 4 * count, Chains: 4}
}

// opaque hides a target's effects.
type opaque struct {
	forward.Target
	forward.Described
}

func TestAFitStandardisesEffectsWithMuchDataAndWithNone(t *testing.T) {
	// The data pin each of pinned down, and say nothing of free. So v = ln τ keeps its prior.
	target := formulaOf(slices.Concat(vector("v", 0), vector("w", 0), vector("free", 15), vector("pinned", 15)),
		"v ~ normal(0, 2)", "w ~ normal(0, 1)", "free ~ normal(3, exp(v))", "pinned ~ normal(0, exp(w))", "(1..15) ~ normal(pinned, 0.001)")
	errorOf := func(target forward.Target) (worst float64) {
		_, kept := runAfter(t, target, &AutoGradient{}, fitLanes(0, 1), fourChains, 1000, 500)
		got := kept.pooled()
		return max(math.Abs(got.mean[0])/2, math.Abs(got.sd[0]/2-1), math.Abs(got.mean[31]-15)/0.001, math.Abs(got.sd[31]/0.001-1))
	}
	if worst := errorOf(target); !(worst < 0.12) {
		t.Errorf("it is off by %.2f", worst)
	}
	if worst := errorOf(opaque{target, target.(forward.Described)}); worst < 0.2 {
		t.Errorf("the control, which stays centred, is off by only %.2f", worst)
	}
}

// nested has effects whose priors other effects set, one of them on a log scale.
var nested = formulaOf(slices.Concat(forward.Parameters{{Name: "s", Value: positive}, {Name: "tau", Value: forward.Parameter{Lower: new(0.0), Size: 3}}}, vector("x", 3)),
	"x ~ student_t(5, s, tau)", "s ~ gamma(3, 3)", "tau ~ lognormal(0.3, s)", "[1, 2, 4] ~ normal(x, 0.5)")

func TestStandardisedChainsKeepTheBlocksDensity(t *testing.T) {
	r, _ := runAfter(t, nested, &AutoGradient{}, fitLanes(0, 1), fourChains, 210, 200)
	if effects := r.Sampler.(*autoGradient).effects; len(effects.rows) != 2 || slices.Max(effects.precision.Flat()) < 1 {
		t.Fatalf("the effects %v have the precisions %v", effects.rows, effects.precision.Flat())
	}
	want := r.Vec()
	r.Evaluate(want, r.Chains[0].X)
	for lane, got := range r.Chains[0].LogDensity {
		if !(math.Abs(got-want[lane]) < 1e-9) {
			t.Errorf("the log density is %v, want %v", got, want[lane])
		}
	}
}

func TestAGradientFitDependsOnNeitherItsBlockNorARestore(t *testing.T) {
	const iterations, burnIn = 190, 170
	wide, _ := runAfter(t, nested, &AutoGradient{}, fitLanes(0, 3), fourChains, iterations, burnIn)
	alone, _ := runAfter(t, nested, &AutoGradient{}, fitLanes(2, 1), fourChains, iterations, burnIn)
	if !slices.Equal(wide.Chains[0].Record.Column(nil, 9), alone.Chains[0].Record.Column(nil, 1)) || wide.Evaluations(2) != alone.Evaluations(0) {
		t.Error("a replicate depends on its block")
	}
	if !bytes.Equal(state.Append(nil, restoring(t, nested, &AutoGradient{}, fitLanes(2, 1), fourChains, iterations, burnIn)), state.Append(nil, alone)) {
		t.Error("a restored run ends elsewhere")
	}
}

func TestScoutsPutChainsInBothModes(t *testing.T) {
	target := formulaOf(slices.Concat(vector("a", 0), vector("x", 24)), "-(a^2 - 9)^2", "x ~ normal(0, 1)")
	const replicates = 24
	missed := func(burnIn int) (count int) {
		r, _ := runAfter(t, target, &AutoGradient{}, fitLanes(0, replicates), fourChains, burnIn+1, burnIn)
		for a := range slices.Chunk(r.Chains[0].X.Row(0), 4) {
			if slices.Min(a) > 0 || slices.Max(a) < 0 {
				count++
			}
		}
		return count
	}
	// A burn-in of 100 has no time for scouts, and four starts then fall on one side one time in eight.
	if with, without := missed(300), missed(100); with > 0 || without == 0 {
		t.Errorf("%d of %d replicates missed a mode with scouts, and %d without", with, replicates, without)
	}
}

func TestALoneBestScoutIsNotTakenOnTrust(t *testing.T) {
	at := func(u, logMass float64) scout { return scout{[]float64{u}, []float64{1}, logMass} }
	places := func(scouts ...scout) (u []float64) {
		for _, s := range farthestApart(scouts, 2) {
			u = append(u, s.u[0])
		}
		return u
	}
	if got := places(at(1, -1), at(0, 0), at(9, -3), at(50, -100)); !slices.Equal(got, []float64{0, 9}) {
		t.Errorf("among three good scouts, it picks %v", got)
	}
	if got := places(at(50, -100), at(0, 0), at(9, -90)); !slices.Equal(got, []float64{0, 9}) {
		t.Errorf("with one good scout, it picks %v", got)
	}
}
