package modes

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/lanes"
)

// The density is a banana in its first two coordinates, and its six scales run from 0.01 to 0.3.
func TestAFrugalClimbFindsTheModeAndItsScaleOrSaysThatItRanOut(t *testing.T) {
	const budget = 300
	logDensity := func(x []float64) (sum float64) {
		for i, v := range x {
			if v--; i > 0 {
				v -= 0.7 * (x[i-1] - 1)
			}
			if i == 1 {
				v -= 0.3 * (x[0] - 1) * (x[0] - 1)
			}
			sum -= math.Pow(v/(0.3/math.Pow(2, float64(i))), 2) / 2
		}
		return sum
	}
	search := func() *Search {
		return &Search{LogDensity: logDensity, Budget: budget, Random: lanes.Replicates{Count: 1}.Streams("search", 0)}
	}
	x := []float64{-2, 1.5, -1, 0, 2, -0.5}
	start := Point{x, logDensity(x)}
	several := func(points ...[]float64) (values []float64) {
		for _, x := range points {
			values = append(values, logDensity(x))
		}
		return values
	}
	mode, arrived := search().Frugally(start, several)
	if sd := mode.Factor.SD(0, nil); !arrived || mode.LogDensity < -0.5 || math.Abs(sd/0.3-1) > 0.3 {
		t.Errorf("the climb reached %v with an sd of %v, and arrived is %v", mode.LogDensity, sd, arrived)
	}
	short := search()
	short.Budget = 60
	if _, arrived := short.Frugally(start, several); arrived || short.Remaining() < 0 {
		t.Errorf("a climb of 60 evaluations arrived, or has %d left", short.Remaining())
	}
}

func TestAFrugalClimbStopsInAFunnelsNeck(t *testing.T) {
	funnel := func(points ...[]float64) (values []float64) {
		for _, x := range points {
			values = append(values, -2*x[0]-math.Exp(2*x[0])/2-lanes.Dot(x[1:], x[1:])*math.Exp(-2*x[0])/2)
		}
		return values
	}
	search, x := &Search{Budget: 2000}, []float64{0.5, 1, -1.5, 0.3}
	if mode, arrived := search.Frugally(Point{x, funnel(x)[0]}, funnel); arrived || !mode.OnSpike() || search.Remaining() < 1500 {
		t.Errorf("the climb ended at %v with %d evaluations left, and arrived is %v", mode.X, search.Remaining(), arrived)
	}
}
