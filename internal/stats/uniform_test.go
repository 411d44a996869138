package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestBinomialRangeAgreesWithGonum(t *testing.T) {
	const tail = 1e-4
	for _, n := range []float64{1, 7, 100, 1000, 1e6} {
		for _, p := range []float64{0.025, 0.5, 0.9} {
			cdf := distuv.Binomial{N: n, P: p}.CDF
			if lower, upper := binomialRange(n, p, tail); cdf(lower-1) > tail || cdf(lower) <= tail || 1-cdf(upper) > tail || 1-cdf(upper-1) <= tail {
				t.Errorf("n = %v and p = %v give %v to %v", n, p, lower, upper)
			}
		}
	}
}

func TestUniformBandKeepsItsLevelAndCatchesANarrowPosterior(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rejected := func(trials int, sd float64) (count int) {
		ranks := make([]float64, 500)
		for range trials {
			for i := range ranks {
				ranks[i] = math.Erfc(-random.NormFloat64()/sd/math.Sqrt2) / 2
			}
			if slices.ContainsFunc(UniformBand(Sort(ranks), 0.05), BandPoint.Outside) {
				count++
			}
		}
		return count
	}
	if right, narrow := rejected(300, 1), rejected(50, 0.75); right > 15 || right == 0 || narrow < 48 {
		t.Errorf("%d of 300 right posteriors are rejected, and %d of 50 that are a quarter too narrow", right, narrow)
	}
}
