package modes

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/roadrunner/roadrunner/lanes"
)

func searchFrom(seed uint64, start []float64, logDensity func([]float64) float64) []Mode {
	s := Search{LogDensity: logDensity, Budget: 20_000, Random: lanes.Replicates{Seed: seed, Count: 1}.Streams("search", 0)}
	return s.From([]Point{{start, logDensity(start)}})
}

func TestModesOfAMixtureHaveItsMeansCovariancesAndWeights(t *testing.T) {
	covariances := []*mat.SymDense{mat.NewSymDense(2, []float64{4, -1.9, -1.9, 1}), mat.NewSymDense(2, []float64{0.5, 0.2, 0.2, 0.3})}
	heavy, _ := distmv.NewNormal([]float64{20, 5}, covariances[0], nil)
	light, _ := distmv.NewNormal([]float64{-3, -2}, covariances[1], nil)
	found := searchFrom(1, []float64{0, 0}, func(x []float64) float64 {
		return floats.LogSumExp([]float64{math.Log(0.9) + heavy.LogProb(x), math.Log(0.1) + light.LogProb(x)})
	})
	if len(found) != 2 || math.Abs(found[0].LogMass-found[1].LogMass-math.Log(9)) > 0.3 {
		t.Fatalf("found %v", found)
	}
	for k, normal := range []*distmv.Normal{heavy, light} {
		var covariance mat.SymDense
		covariance.SymOuterK(1, mat.NewDense(2, 2, append(found[k].Frame[0], found[k].Frame[1]...)).T())
		if !floats.EqualApprox(found[k].X, normal.Mean(nil), 0.05) || !mat.EqualApprox(&covariance, covariances[k], 0.05) {
			t.Errorf("mode %d is at %v, with the covariance %v", k, found[k].X, mat.Formatted(&covariance))
		}
	}
}

// Two normals on rounded data: the likelihood has no bound where one shrinks onto a value that repeats.
func TestASingularityDoesNotOutweighTheTrueMode(t *testing.T) {
	logLikelihood := func(p []float64) (sum float64) {
		for i, y := range []float64{48, 51, 54, 57, 60, 74, 77, 80, 83, 86} {
			first, second := (y-p[0])/math.Exp(p[2]), (y-p[1])/math.Exp(p[3])
			sum += []float64{2, 5, 8, 5, 2}[i%5] * floats.LogSumExp([]float64{-p[2] - first*first/2, -p[3] - second*second/2})
		}
		return sum - ((p[0]-70)*(p[0]-70)+(p[1]-70)*(p[1]-70))/1800 - math.Exp(p[2]-3) - math.Exp(p[3]-3) + p[2] + p[3]
	}
	if spike, best := logLikelihood([]float64{54, 70, -100, 2.5}), logLikelihood([]float64{54, 80, 1.2, 1.2}); spike < best+500 {
		t.Fatalf("the spike, at %v, is not far above the mode, at %v", spike, best)
	}
	for seed := range uint64(8) {
		if x := searchFrom(seed, make([]float64, 4), logLikelihood)[0].X; math.Abs(math.Abs(x[0]-x[1])-26) > 3 || min(x[2], x[3]) < 0 {
			t.Errorf("seed %d: the heaviest mode is at %v", seed, x)
		}
	}
}
