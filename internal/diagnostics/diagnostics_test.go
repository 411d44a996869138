package diagnostics

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/internal/stats"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

// autoregressive draws chains with lag-1 correlation phi. Their innovations are
// sums of uniforms, so the chains have the same bits on every processor.
func autoregressive(seed uint64, chains, length int, phi float64) [][]float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	out := make([][]float64, chains)
	for c := range out {
		x := 0.0
		for i := -100; i < length; i++ {
			sum := 0
			for range 4 {
				sum += random.IntN(1<<40) - 1<<39
			}
			if x = float64(phi*x) + float64(float64(sum)/(1<<40)); i >= 0 {
				out[c] = append(out[c], x)
			}
		}
	}
	return out
}

func apply(chains [][]float64, f func(chain, i int, x float64) float64) [][]float64 {
	for c, chain := range chains {
		for i, x := range chain {
			chain[i] = f(c, i, x)
		}
	}
	return chains
}

func TestESSOfAutoregressiveChains(t *testing.T) {
	var w Workspace
	const draws = 4 * 50_000
	for _, phi := range []float64{-0.3, 0, 0.5, 0.9} {
		r := w.Sort(autoregressive(1, 4, draws/4, phi)).Diagnose()
		want := draws * (1 - phi) / (1 + phi)
		if math.Abs(r.BulkESS/want-1) > 0.08 || math.Abs(r.Rhat-1) > 0.002 {
			t.Errorf("phi = %g: %+v, want an ESS of %g and an R-hat of 1", phi, r, want)
		}
		if independent := math.Abs(r.TailESS/draws-1) < 0.03; independent != (phi == 0) {
			t.Errorf("phi = %g: the tail ESS is %g of %d draws", phi, r.TailESS, draws)
		}
	}
}

func TestRhatSeesEachKindOfDisagreement(t *testing.T) {
	var w Workspace
	for name, chains := range map[string][][]float64{
		"location":           apply(autoregressive(1, 4, 1000, 0), func(c, _ int, x float64) float64 { return x + float64(c/3) }),
		"scale":              apply(autoregressive(1, 4, 1000, 0), func(c, _ int, x float64) float64 { return x * float64(1+4*(c/3)) }),
		"drift of one chain": apply(autoregressive(1, 1, 1000, 0), func(_, i int, x float64) float64 { return x + float64(i)/500 }),
	} {
		if r := w.Sort(chains).Diagnose(); !(r.Rhat > 1.1) {
			t.Errorf("%s: R-hat is %g", name, r.Rhat)
		}
	}
}

func TestRhatInClosedForm(t *testing.T) {
	// Two values have two scores, so R-hat is that of the halves 0001 and 0111:
	// W = 1/4 and var⁺ = 3/16 + 1/8. The 9 in the middle is dropped.
	var w Workspace
	if r := w.Sort([][]float64{{0, 0, 0, 1, 9, 0, 1, 1, 1}}).Diagnose(); math.Abs(r.Rhat-math.Sqrt(1.25)) > 1e-14 {
		t.Errorf("R-hat is %v, want sqrt(5/4)", r.Rhat)
	}
}

func TestUndefinedDiagnostics(t *testing.T) {
	var w Workspace
	for name, chains := range map[string][][]float64{
		"constant": {{1, 2, 3, 4}, {5, 5, 5, 5}},
		"short":    {{1, 2, 3}},
		"empty":    {{}},
		"NaN":      {{1, 2, math.NaN(), 4}},
		"infinite": {{1, 2, math.Inf(1), 4}},
	} {
		r := w.Sort(chains).Diagnose()
		if !math.IsNaN(r.Rhat) || !math.IsNaN(r.BulkESS) || !math.IsNaN(r.TailESS) {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestAUsedWorkspaceGivesTheSameBitsWithoutAllocating(t *testing.T) {
	var fresh, used Workspace
	chains := autoregressive(1, 2, 501, 0.8)
	used.Sort(autoregressive(2, 4, 3000, 0.999)).Diagnose()
	if got, want := used.Sort(chains).Diagnose(), fresh.Sort(chains).Diagnose(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if n := testing.AllocsPerRun(3, func() { used.Sort(chains).Diagnose() }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestNormalQuantileMatchesGonum(t *testing.T) {
	for p := 0.5; p > 1e-11; p *= 0.97 {
		if got, want := lowerNormalQuantile(p), distuv.UnitNormal.Quantile(p); math.Abs(got-want) > 1e-14 {
			t.Errorf("p = %g: got %v, want %v", p, got, want)
		}
	}
}

func TestAutocovarianceMatchesItsDefinition(t *testing.T) {
	var a autocovariance
	for _, n := range []int{2, 3, 7, 60, 64, 900, 1900} {
		c := centre(slices.Concat(autoregressive(3, 4, n, 0.7)...), n)
		a.reset(c)
		for lag := range n {
			want := 0.0
			for chain := range slices.Chunk(c.values, n) {
				for i, x := range chain[lag:] {
					want += x * chain[i] / float64(len(c.values))
				}
			}
			if got := a.at(lag); math.Abs(got-want) > 1e-13 {
				t.Fatalf("n = %d, lag %d: got %v, want %v", n, lag, got, want)
			}
		}
	}
}

func BenchmarkDiagnose(b *testing.B) {
	for _, length := range []int{100, 1000, 100_000, 1_000_000} {
		for _, phi := range []float64{0.9, 1} {
			b.Run(fmt.Sprintf("4x%d/phi=%g", length, phi), func(b *testing.B) {
				var w Workspace
				chains := autoregressive(1, 4, length, phi)
				for b.Loop() {
					w.Sort(chains).Diagnose()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*4*length), "ns/draw")
			})
		}
	}
}

func TestQuantilesMatchAPlainSort(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1, 1), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.IntRange(1, 60).Draw(t, "length")
		chains := rapid.SliceOfN(rapid.SliceOfN(value, length, length), 1, 3).Draw(t, "chains")
		p := rapid.Float64Range(0, 1).Draw(t, "p")
		if got, want := new(Workspace).Sort(chains).Quantile(p), stats.Sort(slices.Concat(chains...)).Quantile(p); cmp.Compare(got, want) != 0 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
