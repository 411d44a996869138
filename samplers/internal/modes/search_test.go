package modes

import (
	"math"
	"math/rand/v2"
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
		covariance.SymOuterK(1, mat.NewDense(2, 2, append(found[k].Factor[0], found[k].Factor[1]...)).T())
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

// Thirty animals' growth lines, far from the origin. The coordinates are the intercepts, the
// slopes, their two means, and the logs of the sds of the errors, the intercepts and the slopes.
func TestTheNeckOfAHierarchicalModelDoesNotUseUpTheBudget(t *testing.T) {
	const groups, level = 30, 240
	random := rand.New(rand.NewPCG(1, 2))
	var intercepts, slopes []float64
	for range groups {
		intercepts, slopes = append(intercepts, level*(1+0.06*random.NormFloat64())), append(slopes, 6*(1+0.1*random.NormFloat64()))
	}
	normals := func(squares, count, logSD float64) float64 { return -squares/2*math.Exp(-2*logSD) - (count-1)*logSD }
	logDensity := func(x []float64) float64 {
		a, b, top := x[:groups], x[groups:2*groups], x[2*groups:]
		errors, ofA, ofB := 3*groups*36.0, 0.0, 0.0
		for g := range groups {
			errors += 5*(a[g]-intercepts[g])*(a[g]-intercepts[g]) + 490*(b[g]-slopes[g])*(b[g]-slopes[g])
			ofA, ofB = ofA+(a[g]-top[0])*(a[g]-top[0]), ofB+(b[g]-top[1])*(b[g]-top[1])
		}
		return normals(errors, 5*groups, top[2]) + normals(ofA, groups, top[3]) + normals(ofB, groups, top[4]) - 2*(top[0]*top[0]+top[1]*top[1])/(level*level)
	}
	for seed := range uint64(8) {
		s := Search{LogDensity: logDensity, Budget: 40_000, Random: lanes.Replicates{Seed: seed, Count: 1}.Streams("search", 0)}
		var starts []Point
		for range 4 {
			x := s.dispersed(2*groups + 5)
			starts = append(starts, Point{x, logDensity(x)})
		}
		if top := s.From(starts)[0].X[2*groups:]; math.Abs(top[0]-level) > 15 || math.Abs(top[2]-math.Log(6)) > 0.5 {
			t.Errorf("seed %d: the heaviest mode has %.2f", seed, top)
		}
	}
}
