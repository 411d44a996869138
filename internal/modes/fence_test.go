package modes

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
)

func TestAWarySearchFindsModesWithoutOverflow(t *testing.T) {
	// Each term is the log likelihood of row x at the linear predictor eta. The slope is 0.3.
	for name, term := range map[string]func(x, eta float64) float64{
		"Poisson":  func(x, eta float64) float64 { return math.Exp(0.3*x)*eta - math.Exp(eta) },
		"logistic": func(x, eta float64) float64 { return 20 * (eta/(1+math.Exp(-0.3*x)) - math.Log(1+math.Exp(eta))) },
	} {
		for _, wary := range []bool{true, false} {
			farthest := 0.0
			for seed := range uint64(8) {
				s := Search{Budget: 20_000, Wary: wary, Random: lanes.Replicates{Seed: seed, Count: 1}.Streams("search", 0)}
				s.LogDensity = func(b []float64) (sum float64) {
					for x := 1.0; x <= 10; x++ {
						sum, farthest = sum+term(x, b[0]+b[1]*x), max(farthest, math.Abs(b[0]+b[1]*x))
					}
					return sum
				}
				found := s.From([]Point{{[]float64{-1, -1}, s.LogDensity([]float64{-1, -1})}})
				if s.Straighten(found); math.Abs(found[0].X[1]-0.3) > 3*found[0].Frame.sd(1, nil) {
					t.Errorf("%s: the mode is at %v", name, found[0].X)
				}
			}
			if overflows := farthest > 709; overflows == wary {
				t.Errorf("%s, wary %v: the predictor reached %.3g", name, wary, farthest)
			}
		}
	}
}

func TestAWarySearchReachesFarModesAndWideScales(t *testing.T) {
	mean, sd := []float64{1e6, -1e9, 0}, []float64{1e-3, 10, 1e8}
	s := Search{Budget: 20_000, Wary: true, Random: lanes.Replicates{Seed: 1, Count: 1}.Streams("search", 0)}
	s.LogDensity = func(x []float64) (sum float64) {
		for i, v := range x {
			z := (v - mean[i]) / sd[i]
			sum -= z * z / 2
		}
		return sum
	}
	mode := s.From([]Point{{make([]float64, 3), s.LogDensity(make([]float64, 3))}})[0]
	for i := range mean {
		if math.Abs(mode.X[i]-mean[i]) > sd[i] || math.Abs(math.Log(mode.Frame.sd(i, nil)/sd[i])) > 0.5 {
			t.Errorf("coordinate %d is at %v, with the sd %v", i, mode.X[i], mode.Frame.sd(i, nil))
		}
	}
}
