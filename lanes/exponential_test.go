package lanes

import (
	"math"
	"math/rand/v2"
	"testing"
)

// ulps is how many floats apart x and y are.
func ulps(x, y float64) float64 {
	if SameBits(x, y) {
		return 0
	}
	return math.Abs(x-y) / (math.Nextafter(math.Abs(y), math.Inf(1)) - math.Abs(y))
}

func worstUlps(f func(dst, x Vec), truth func(float64) float64, draw func(*rand.Rand) float64) (worst, at float64) {
	random := rand.New(rand.NewPCG(3, 4))
	x, y := NewVec(pickSize(200_000), 0), NewVec(pickSize(200_000), 0)
	for i := range x {
		x[i] = draw(random)
	}
	f(y, x)
	for i := range x {
		if e := ulps(y[i], truth(x[i])); !(e <= worst) {
			worst, at = e, x[i]
		}
	}
	return worst, at
}

// pickSize shrinks a sample for emulated processors.
func pickSize(n int) int {
	if testing.Short() {
		return n / 50
	}
	return n
}

// Package math is itself up to about an ulp off, so the two may be 2 apart.
const allowedUlps = 2

func TestExpAgreesWithMath(t *testing.T) {
	OnEveryPath(t, func(t *testing.T) {
		for _, reach := range []float64{1e-10, 1, 30, 708} {
			worst, at := worstUlps(Exp, math.Exp, func(r *rand.Rand) float64 { return reach * (2*r.Float64() - 1) })
			if !(worst <= allowedUlps) {
				t.Errorf("exp(%v) is %v ulps off", at, worst)
			}
		}
	})
}

func TestLogAgreesWithMath(t *testing.T) {
	OnEveryPath(t, func(t *testing.T) {
		for _, reach := range []float64{1e-10, 1, 30, 708} {
			worst, at := worstUlps(Log, math.Log, func(r *rand.Rand) float64 { return math.Exp(reach * (2*r.Float64() - 1)) })
			if !(worst <= allowedUlps) {
				t.Errorf("log(%v) is %v ulps off", at, worst)
			}
		}
	})
}

func TestTheUlpCheckCatchesASmallError(t *testing.T) {
	almost := func(dst, x Vec) {
		Exp(dst, x)
		Affine(dst, dst, 1+0x1p-50, 0)
	}
	if worst, _ := worstUlps(almost, math.Exp, (*rand.Rand).Float64); worst <= allowedUlps {
		t.Errorf("an error of 2⁻⁵⁰ passes as %v ulps", worst)
	}
}

func TestExpAndLogAtTheirEdges(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	OnEveryPath(t, func(t *testing.T) {
		for _, c := range [][2]float64{{0, 1}, {-709, 0}, {-inf, 0}, {709.79, inf}, {inf, inf}, {nan, nan}, {709.78, 1.7928227943945155e308}} {
			if got := ExpOf(c[0]); !(ulps(got, c[1]) <= 1) {
				t.Errorf("exp(%v) = %v, want %v", c[0], got, c[1])
			}
		}
		for _, c := range [][2]float64{{1, 0}, {0, -inf}, {-1, nan}, {inf, inf}, {nan, nan}, {0x1p-1074, -1074 * math.Ln2}, {math.MaxFloat64, 1024 * math.Ln2}} {
			if got := LogOf(c[0]); !(ulps(got, c[1]) <= 1) {
				t.Errorf("log(%v) = %v, want %v", c[0], got, c[1])
			}
		}
	})
}
