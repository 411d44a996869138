package lanes

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func at(kernel func(dst, x Vec), x float64) float64 {
	v := Vec{x}
	kernel(v, v)
	return v[0]
}

func atPair(kernel func(dst, x, y Vec), x, y float64) float64 {
	v := Vec{x}
	kernel(v, v, Vec{y})
	return v[0]
}

// near allows a relative error of so many ulps, plus an absolute one.
func near(got, want, ulps, absolute float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= ulps*0x1p-52*math.Abs(want)+absolute && !math.IsInf(want, 0)
}

func lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func TestFunctionsOfOneNumberMatchTheLibrary(t *testing.T) {
	inf := math.Inf(1)
	for _, f := range []struct {
		name           string
		kernel         func(dst, x Vec)
		want           func(float64) float64
		lowest, reach  float64
		ulps, absolute float64
		edges          []float64
	}{
		{"Log1p", Log1p, math.Log1p, -2, 1e300, 2, 0, []float64{-1, 0, inf}},
		{"Expm1", Expm1, math.Expm1, -inf, 700, 3, 0, []float64{0, inf, -inf, 800}},
		{"Sin", Sin, math.Sin, -inf, 1e6, 2, 2e-16, []float64{0, inf}},
		{"Cos", Cos, math.Cos, -inf, 1e6, 2, 2e-16, []float64{0, inf}},
		{"Atan", Atan, math.Atan, -inf, 1e300, 3, 0, []float64{0, 1, inf, -inf}},
		{"Lgamma", Lgamma, lgamma, 0, 1e300, 4, 1e-14, []float64{0, 1, 2, 8, inf}},
		{"LogPhi", LogPhi, func(x float64) float64 {
			if x > 0 {
				return math.Log1p(-distuv.UnitNormal.CDF(-x))
			}
			return math.Log(distuv.UnitNormal.CDF(x))
		}, -inf, 20, 450, 0, []float64{0, inf, -inf}},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		points := append([]float64{math.NaN()}, f.edges...)
		for range 10_000 {
			sign := float64(2*random.IntN(2) - 1)
			points = append(points, sign*10*random.Float64(), sign*math.Exp(math.Log(f.reach)-random.Float64()*(math.Log(f.reach)+50)))
		}
		for _, x := range points {
			if got := at(f.kernel, x); !(x < f.lowest) && !near(got, f.want(x), f.ulps, f.absolute) {
				t.Errorf("%s(%v) = %v, want %v", f.name, x, got, f.want(x))
				break
			}
		}
	}
}

func TestPowMatchesTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x, y := math.Exp(5*random.NormFloat64()), 5*random.NormFloat64()
		if got := atPair(Pow, x, y); !near(got, math.Pow(x, y), 8+2*math.Abs(y*math.Log(x)), 0) {
			t.Fatalf("%v^%v = %v, want %v", x, y, got, math.Pow(x, y))
		}
	}
	for _, p := range [][2]float64{{0, 0}, {0, 2.5}, {0, -1}, {-2, 3}, {-2, 40}, {-2, 0.5}, {10, 13}, {3, 27}, {1, math.Inf(1)}} {
		if got := atPair(Pow, p[0], p[1]); !near(got, math.Pow(p[0], p[1]), 0, 0) {
			t.Errorf("%v^%v = %v", p[0], p[1], got)
		}
	}
}

func TestLogAddExpNeitherOverflowsNorLosesTheSmallTerm(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range [][3]float64{
		{1000, 1000, 1000 + math.Ln2}, {0, -40, math.Exp(-40)}, {1, 2, math.Log(math.E + math.E*math.E)},
		{-inf, -inf, -inf}, {-inf, 3, 3}, {math.NaN(), 3, math.NaN()}, {3, math.NaN(), math.NaN()},
	} {
		if got := atPair(LogAddExp, c[0], c[1]); !near(got, c[2], 2, 0) {
			t.Errorf("LogAddExp(%v, %v) = %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestLogRisingKeepsItsDigitsWhereLgammaLosesThem(t *testing.T) {
	naiveFails := false
	for a := 1e-9; a < 1e16; a *= 1.7 {
		want := 0.0
		for x := 0.0; x < 60; x++ {
			if got := atPair(LogRising, a, x); !near(got, want, 16, 2e-14) {
				t.Fatalf("LogRising(%v, %v) = %v, want %v", a, x, got, want)
			}
			naiveFails = naiveFails || !near(lgamma(a+x)-lgamma(a), want, 16, 1e-3)
			want += math.Log(a + x)
		}
	}
	if !naiveFails {
		t.Error("the difference of two lgammas passes too")
	}
}
