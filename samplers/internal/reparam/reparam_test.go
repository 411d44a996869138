package reparam

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

const groups = 8

// grouped returns the log density of ln τ, μ and the effects of groups whose means are measured
// with the given error. The effects are θ ~ N(μ, τ) or, if not centred, z = (θ - μ)/τ.
func grouped(centred bool, noise float64) func([]float64) float64 {
	return func(x []float64) float64 {
		tau, mu := math.Exp(x[0]), x[1]
		sum := x[0] - tau*tau/8 - mu*mu/200
		for j, y := range [groups]float64{2.1, -0.4, 1.2, 3.3, 0.2, 1.7, -1.5, 0.9} {
			z, theta := x[2+j], mu+tau*x[2+j]
			if centred {
				z, theta, sum = (x[2+j]-mu)/tau, x[2+j], sum-x[0]
			}
			miss := (y - theta) / (noise * (1 + float64(j)/8))
			sum -= (z*z + miss*miss) / 2
		}
		return sum
	}
}

func findMap(d int, logDensity func([]float64) float64) (modes.Mode, *Map) {
	s := modes.Search{LogDensity: logDensity, Budget: 10_000, Random: lanes.Replicates{Seed: 1, Count: 1}.Streams("search", 0)}
	origin, aside := make([]float64, d), make([]float64, d)
	aside[1] = 20
	found := s.From([]modes.Point{{X: origin, LogDensity: logDensity(origin)}, {X: aside, LogDensity: logDensity(aside)}})
	s.Budget *= 2
	return found[0], Find(&s, found)
}

func normalDraw(random *rand.Rand, d int) []float64 {
	z := make([]float64, d)
	for i := range z {
		z[i] = random.NormFloat64()
	}
	return z
}

// logRatioSD is the standard deviation of the log ratio of a density to the standard normal, over the normal.
func logRatioSD(d int, logDensity func(z []float64) float64) float64 {
	random, ratios := rand.New(rand.NewPCG(1, 2)), make([]float64, 2000)
	for i := range ratios {
		z := normalDraw(random, d)
		ratios[i] = logDensity(z) + floats.Dot(z, z)/2
	}
	return stat.StdDev(ratios, nil)
}

func TestAMapMakesAHierarchicalModelAboutStandardNormal(t *testing.T) {
	const d = 2 + groups
	for name, logDensity := range map[string]func([]float64) float64{
		"centred, with little data":   grouped(true, 1.5),
		"not centred, with much data": grouped(false, 0.05),
	} {
		mode, m := findMap(d, logDensity)
		if m == nil || len(m.splines) != 1 || m.splines[0].index != 0 {
			t.Fatalf("%s: got the map %v, want one with the scale parameter ln τ", name, m)
		}
		x := make([]float64, d)
		mapped := logRatioSD(d, func(u []float64) float64 { return m.Forward(x, u) + logDensity(x) })
		control := logRatioSD(d, func(z []float64) float64 { return logDensity(floats.AddTo(x, mode.X, mode.Factor.Times(z))) })
		if !(mapped < 1) || control < 2 {
			t.Errorf("%s: the log ratio has the sd %.2f, and %.2f under the mode's own normal", name, mapped, control)
		}
	}
}

// twoScales has τ = e^(a+b)/2, with a prior that ties a to b.
func twoScales(x []float64) float64 {
	a, b := x[0], x[len(x)-1]
	return grouped(false, 0.3)(append([]float64{(a + b) / 2}, x[1:len(x)-1]...)) - 200*(a-b)*(a-b)
}

func TestAMapHasAnInverseAndKnowsItsJacobian(t *testing.T) {
	const d = 3 + groups
	_, m := findMap(d, twoScales)
	if m == nil || len(m.splines) != 2 || math.Abs(m.splines[0].direction[m.splines[1].index]-1) > 0.2 {
		t.Fatalf("got the map %v, want two scale parameters that move together", m)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, score := range []float64{-9, -2.5, 0.3, 1.7, 6} {
		u, x, back := append(normalDraw(random, d-2), score, -score/2), make([]float64, d), make([]float64, d)
		logJacobian := m.Forward(x, u)
		if again := m.Inverse(back, x); !floats.EqualApprox(back, u, 1e-6) || math.Abs(again-logJacobian) > 1e-6 {
			t.Errorf("%v came back as %v, with the log Jacobian %v for %v", u, back, again, logJacobian)
		}
		jacobian := mat.NewDense(d, d, nil)
		fd.Jacobian(jacobian, func(x, u []float64) { m.Forward(x, u) }, u, &fd.JacobianSettings{Formula: fd.Central})
		if want, _ := mat.LogDet(jacobian); math.Abs(logJacobian-want) > 1e-4 {
			t.Errorf("at the score %g the log Jacobian is %v, want %v", score, logJacobian, want)
		}
	}
	u := make([]float64, d)
	if logJacobian := m.Inverse(u, slices.Repeat([]float64{-1e6}, d)); !(math.Abs(logJacobian)+floats.Dot(u, u) < math.Inf(1)) {
		t.Errorf("a far point has the coordinates %v", u)
	}
}

func TestNoMapIsMadeWithoutOneFunnel(t *testing.T) {
	one := grouped(false, 0.3)
	for name, logDensity := range map[string]func([]float64) float64{
		"normal":   func(x []float64) float64 { return -floats.Dot(x, x) },
		"improper": func(x []float64) float64 { return grouped(true, 1.5)(x) - 2*x[0] },
		"two funnels": func(x []float64) float64 {
			mirrored := slices.Clone(x)
			mirrored[1] = 20 - x[1]
			return floats.LogSumExp([]float64{one(x), one(mirrored)})
		},
	} {
		if _, m := findMap(2+groups, logDensity); m != nil {
			t.Errorf("%s: got a map around %v", name, m.Centre)
		}
	}
}

func TestDiagonaliseGivesTheEigenvalues(t *testing.T) {
	const d = 7
	random, h, turned := rand.New(rand.NewPCG(5, 6)), linalg.Matrix{}, linalg.Identity(d)
	root, symmetric := mat.NewDense(d, d, normalDraw(random, d*d)), &mat.SymDense{}
	symmetric.SymOuterK(1, root)
	for i := range d {
		h = append(h, mat.Row(nil, i, symmetric))
	}
	linalg.Diagonalise(h, turned)
	var got []float64
	for j, axis := range turned {
		if got = append(got, h[j][j]); math.Abs(mat.Inner(mat.NewVecDense(d, axis), symmetric, mat.NewVecDense(d, axis))-h[j][j]) > 1e-9 {
			t.Errorf("axis %d did not turn with the matrix", j)
		}
	}
	slices.Sort(got)
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric, false) || !floats.EqualApprox(got, eigen.Values(nil), 1e-4) {
		t.Errorf("got %v, want %v", got, eigen.Values(nil))
	}
}

func TestAProfileThatEndsInAFalseFallIsNoticed(t *testing.T) {
	const d = 2 + groups
	s := modes.Search{LogDensity: grouped(true, 0.3), Budget: 100_000, Random: lanes.Replicates{Seed: 1, Count: 1}.Streams("search", 0)}
	mode := s.From([]modes.Point{s.PointAt(slices.Repeat([]float64{1}, d))})[0]
	f := newFunnel(&s, []scaleParameter{newScaleParameter(mode.Factor, nil, 0, nil)}, d)
	centre, _ := f.findCentre(mode.X)
	profile := f.profile(centre, f.scales[0], 1)
	if f.risesAgain(centre, f.scales[0], profile) {
		t.Error("a sound profile is refused")
	}
	if profile[0].logMass -= 2000; !falls(centre, profile[:1]) || !f.risesAgain(centre, f.scales[0], profile[:1]) {
		t.Error("a profile that stops at a conditional with no mass passes")
	}
}
