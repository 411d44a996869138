package forward

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	tilted       = Shape{Mean: setting.List(1, -2, 0.5), Covariance: Covariance{Rows: [][]float64{{2, 0.6, -0.3}, {0.6, 1, 0.2}, {-0.3, 0.2, 0.5}}}}
	tiltedMatrix = mat.NewSymDense(3, []float64{2, 0.6, -0.3, 0.6, 1, 0.2, -0.3, 0.2, 0.5})
	threeNormals = &NormalMixture{3, []Component{
		{2, tilted}, {1, Shape{Mean: setting.Pad(-3)}}, {5, Shape{Mean: setting.Fill(2), Covariance: Covariance{Diagonal: setting.List(0.1, 4, 1)}}},
	}}
)

func gonumNormal(mean []float64, covariance mat.Symmetric) func([]float64) float64 {
	n, _ := distmv.NewNormal(mean, covariance, nil)
	return n.LogProb
}

func threeComponents(x []float64) []float64 {
	return []float64{
		gonumNormal([]float64{1, -2, 0.5}, tiltedMatrix)(x),
		gonumNormal([]float64{-3, 0, 0}, mat.NewDiagDense(3, []float64{1, 1, 1}))(x),
		gonumNormal([]float64{2, 2, 2}, mat.NewDiagDense(3, []float64{0.1, 4, 1}))(x),
	}
}

// known pairs three-dimensional models with their log densities, written with gonum.
var known = map[string]struct {
	Model
	logDensity func(x []float64) float64
}{
	"normal": {&Normal{3, tilted}, gonumNormal([]float64{1, -2, 0.5}, tiltedMatrix)},
	"correlated normal": {
		&Normal{3, Shape{Covariance: Covariance{Diagonal: setting.List(1, 4, 9)}, Correlation: 0.5}},
		gonumNormal(make([]float64, 3), mat.NewSymDense(3, []float64{1, 1, 0.75, 1, 4, 3, 0.75, 3, 9})),
	},
	"mixture": {threeNormals, func(x []float64) float64 {
		logs := threeComponents(x)
		floats.Add(logs, []float64{math.Log(2. / 8), math.Log(1. / 8), math.Log(5. / 8)})
		return floats.LogSumExp(logs)
	}},
	"student_t": {&StudentT{Normal{3, tilted}, 7}, func(x []float64) float64 {
		t, _ := distmv.NewStudentsT([]float64{1, -2, 0.5}, tiltedMatrix, 7, nil)
		return t.LogProb(x)
	}},
	"banana": {&Banana{3, 0.03}, func(x []float64) float64 {
		return gonumNormal(make([]float64, 3), mat.NewDiagDense(3, []float64{100, 1, 1}))([]float64{x[0], x[1] + 0.03*x[0]*x[0] - 3, x[2]})
	}},
	"funnel": {&Funnel{3, 1.2}, func(x []float64) float64 {
		others := distuv.Normal{Sigma: math.Exp(x[0] / 2)}
		return distuv.Normal{Sigma: 1.2}.LogProb(x[0]) + others.LogProb(x[1]) + others.LogProb(x[2])
	}},
}

// scattered returns points near the origin and far out in the tails.
func scattered(d int) *lanes.Mat {
	random, x := rand.New(rand.NewPCG(1, 1)), lanes.NewMat(d, 101)
	for i := range x.Flat() {
		x.Flat()[i] = random.NormFloat64() * []float64{1, 3, 50}[i%x.Width()%3]
	}
	return x
}

func TestDensitiesAgreeWithGonum(t *testing.T) {
	x := scattered(3)
	for name, c := range known {
		got := lanes.NewVec(x.Width(), 0)
		if err := must(must(c.Target()).Open(lanes.Replicates{Count: x.Width()})).Evaluate(got, x); err != nil {
			t.Fatal(err)
		}
		for lane := range got {
			point := x.Column(nil, lane)
			if want := c.logDensity(point); !(math.Abs(got[lane]-want) <= 1e-12*(1+math.Abs(want))) {
				t.Errorf("%s at %v: got %v, want %v", name, point, got[lane], want)
			}
		}
	}
}

func TestMarginalsIntegrateToTheTrueMoments(t *testing.T) {
	grid := floats.Span(make([]float64, 601), -6, 6)
	for name, c := range known {
		target := must(c.Target())
		mean, variance := target.(Truth).Moments()
		for i := range mean {
			// x = sinh u reaches far tails with few points.
			var mass, first, second []float64
			for _, u := range grid {
				x := math.Sinh(u)
				p := target.(Marginal).MarginalDensity(i, x) * math.Cosh(u)
				mass, first, second = append(mass, p), append(first, p*x), append(second, p*(x-mean[i])*(x-mean[i]))
			}
			got := []float64{integrate.Trapezoidal(grid, mass), integrate.Trapezoidal(grid, first), integrate.Trapezoidal(grid, second)}
			if want := []float64{1, mean[i], variance[i]}; !floats.EqualApprox(got, want, 1e-5) {
				t.Errorf("%s, x%d: mass, mean and variance are %v, want %v", name, i+1, got, want)
			}
		}
	}
}

// drawError returns the largest z-score of the draws' means and variances, and of
// Stein's identity E[x_j ∂_i log π] = -δ_ij, which sees how variables depend on each other.
func drawError(draws Exact, truth Truth, logDensity func([]float64) float64) (worst float64) {
	const n, h = 4000, 1e-5
	x := lanes.NewMat(3, n)
	draws.Draw(x, lanes.Replicates{Seed: 2, Count: n}.Streams("test", 0))
	mean, variance := truth.Moments()
	errors := make([][]float64, 3*5)
	for lane := range n {
		point := x.Column(nil, lane)
		for i, v := range point {
			ahead := x.Column(nil, lane)
			ahead[i] += h
			terms := append(floats.ScaleTo(make([]float64, 3), (logDensity(ahead)-logDensity(point))/h, point), v-mean[i], (v-mean[i])*(v-mean[i])-variance[i])
			terms[i]++
			for k, term := range terms {
				errors[5*i+k] = append(errors[5*i+k], term)
			}
		}
	}
	for _, e := range errors {
		m, sd := stat.MeanStdDev(e, nil)
		worst = max(worst, math.Abs(m)/stat.StdErr(sd, n))
	}
	return worst
}

func TestExactDrawsFollowTheDensity(t *testing.T) {
	const limit = 4.5
	for name, c := range known {
		target := must(c.Target())
		if z := drawError(target.(Exact), target.(Truth), c.logDensity); !(z < limit) {
			t.Errorf("%s: z = %.1f", name, z)
		}
	}
	uncorrelated := must((&Normal{3, Shape{Mean: tilted.Mean, Covariance: Covariance{Diagonal: setting.List(2, 1, 0.5)}}}).Target())
	if z := drawError(uncorrelated.(Exact), uncorrelated.(Truth), known["normal"].logDensity); z < limit {
		t.Errorf("draws without their correlations pass, with z = %.1f", z)
	}
}

func TestTrueRegionsIgnoreTheWeights(t *testing.T) {
	x := scattered(3)
	got := lanes.NewVec(x.Width(), 0)
	must(threeNormals.Target()).(Regional).Classify(got, x, x.Clone())
	for lane := range got {
		if want := floats.MaxIdx(threeComponents(x.Column(nil, lane))); got[lane] != float64(want) {
			t.Errorf("%v is in region %v, want %d", x.Column(nil, lane), got[lane], want)
		}
	}
}

func TestCoincidingComponentsHaveNoRegions(t *testing.T) {
	twins := &NormalMixture{2, []Component{{1, Shape{Mean: setting.Fill(math.Copysign(0, -1))}}, {3, Shape{}}}}
	if weights := must(twins.Target()).(Regional).Weights(); weights != nil {
		t.Errorf("got weights %v", weights)
	}
}

func TestBadMixturesBlameTheirSetting(t *testing.T) {
	for want, c := range map[string]Component{
		"components.1.weight: must be above 0":               {0, Shape{}},
		"components.1.mean: has length 3":                    {1, Shape{Mean: setting.List(1, 2, 3)}},
		"components.1.covariance: is not positive definite":  {1, Shape{Covariance: Covariance{Rows: [][]float64{{0.1, 0.3}, {0.3, 0.9}}}}},
		"components.1.covariance: is not positive definite;": {1, Shape{Covariance: setting.Isotropic(0)}},
		"components.1.covariance: is not symmetric":          {1, Shape{Covariance: Covariance{Rows: [][]float64{{1, 0.5}, {0, 1}}}}},
	} {
		if _, err := (&NormalMixture{2, []Component{c}}).Target(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
