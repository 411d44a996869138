package modes_test

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
	"github.com/roadrunner/roadrunner/samplers/internal/reparam"
)

func TestASearchInATrustRegionFindsModesWithoutOverflow(t *testing.T) {
	// Each term is the log likelihood of row x at the linear predictor eta. The slope is 0.3.
	for name, term := range map[string]func(x, eta float64) float64{
		"Poisson":  func(x, eta float64) float64 { return math.Exp(0.3*x)*eta - math.Exp(eta) },
		"logistic": func(x, eta float64) float64 { return 20 * (eta/(1+math.Exp(-0.3*x)) - math.Log(1+math.Exp(eta))) },
	} {
		for _, limited := range []bool{true, false} {
			farthest := 0.0
			for seed := range uint64(8) {
				s := modes.Search{Budget: 20_000, TrustRegion: limited, Random: lanes.Replicates{Seed: seed, Count: 1}.Streams("search", 0)}
				s.LogDensity = func(b []float64) (sum float64) {
					for x := 1.0; x <= 10; x++ {
						sum, farthest = sum+term(x, b[0]+b[1]*x), max(farthest, math.Abs(b[0]+b[1]*x))
					}
					return sum
				}
				found := s.From([]modes.Point{{X: []float64{-1, -1}, LogDensity: s.LogDensity([]float64{-1, -1})}})
				if reparam.Find(&s, found); math.Abs(found[0].X[1]-0.3) > 3*found[0].Factor.SD(1, nil) {
					t.Errorf("%s: the mode is at %v", name, found[0].X)
				}
			}
			if overflows := farthest > 709; overflows == limited {
				t.Errorf("%s, trust region %v: the predictor reached %.3g", name, limited, farthest)
			}
		}
	}
}

func TestASearchInATrustRegionReachesFarModesAndWideScales(t *testing.T) {
	mean, sd := []float64{1e6, -1e9, 0}, []float64{1e-3, 10, 1e8}
	s := modes.Search{Budget: 20_000, TrustRegion: true, Random: lanes.Replicates{Seed: 1, Count: 1}.Streams("search", 0)}
	s.LogDensity = func(x []float64) (sum float64) {
		for i, v := range x {
			z := (v - mean[i]) / sd[i]
			sum -= z * z / 2
		}
		return sum
	}
	mode := s.From([]modes.Point{{X: make([]float64, 3), LogDensity: s.LogDensity(make([]float64, 3))}})[0]
	for i := range mean {
		if math.Abs(mode.X[i]-mean[i]) > sd[i] || math.Abs(math.Log(mode.Factor.SD(i, nil)/sd[i])) > 0.5 {
			t.Errorf("coordinate %d is at %v, with the sd %v", i, mode.X[i], mode.Factor.SD(i, nil))
		}
	}
}
