package stages

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// bruteDistances compares the distribution function of draws with cdf: at each draw, and on a grid that is finest near 0.
func bruteDistances(draws []float64, cdf func(float64) float64) (ks, wasserstein float64) {
	sorted, n := slices.Sorted(slices.Values(draws)), float64(len(draws))
	for i, x := range sorted {
		ks = max(ks, cdf(x)-float64(i)/n, float64(i+1)/n-cdf(x))
	}
	const step = 0.004
	for u := -12.0; u < 12; u += step {
		below, _ := slices.BinarySearch(sorted, math.Sinh(u))
		wasserstein += math.Abs(float64(below)/n-cdf(math.Sinh(u))) * math.Cosh(u) * step
	}
	return ks, wasserstein
}

func TestDistancesFromTheTrueMarginals(t *testing.T) {
	phi := distuv.UnitNormal.CDF
	overNormal := func(f func(x, z float64) float64) func(float64) float64 {
		nodes, weights := make([]float64, 200), make([]float64, 200)
		quad.Legendre{}.FixedLocations(nodes, weights, -8, 8)
		return func(x float64) (sum float64) {
			for i, z := range nodes {
				sum += weights[i] * distuv.UnitNormal.Prob(z) * f(x, z)
			}
			return sum
		}
	}
	for model, cdf := range map[string]func(float64) float64{
		twoModes: func(x float64) float64 { return 0.3*phi(x+1) + 0.7*phi((x-1)/math.Sqrt2) },
		"model: {kind: student_t, dimension: 2, df: 2, mean: 1, covariance: 4}": distuv.StudentsT{Mu: 1, Sigma: 2, Nu: 2}.CDF,
		"model: {kind: student_t, dimension: 2, df: 500}":                       distuv.StudentsT{Sigma: 1, Nu: 500}.CDF,
		"model: banana": overNormal(func(x, z float64) float64 { return phi(x + 3*z*z - 3) }),
		"model: funnel": overNormal(func(x, z float64) float64 { return phi(x * math.Exp(-1.5*z)) }),
	} {
		r := runStages(t, "targets: {"+model+`}
sample: {from: targets, samplers: {rwm: {covariance: 2}}, chains: 2, iterations: 401, burn_in: 0, keep: {draws: true}}
metrics: {from: sample, measure: [ks, wasserstein], variables: [x2]}`)
		got, draws := r.rows("metrics").numbers("value"), r.rows("sample_draws").numbers("x2")
		ks, wasserstein := bruteDistances(draws, cdf)
		if !(math.Abs(got[0]-ks) < 1e-4 && math.Abs(got[1]-wasserstein) < 1e-3) {
			t.Errorf("%s: got %v, want %v and %v", model, got, ks, wasserstein)
		}
		if ks, _ := bruteDistances(draws, func(x float64) float64 { return cdf(x - 0.2) }); math.Abs(got[0]-ks) < 1e-4 {
			t.Errorf("%s: a shifted marginal gives the same distance", model)
		}
	}
	cauchy := runStages(t, `
targets: {model: {kind: student_t, dimension: 1, df: 1}}
sample: {from: targets, samplers: {rwm: {covariance: 2}}, iterations: 100}
metrics: {from: sample, measure: [ks, wasserstein]}`).rows("metrics").numbers("value")
	if !(cauchy[0] > 0) || !math.IsNaN(cauchy[1]) {
		t.Errorf("a Cauchy's distances are %v, want a number and null", cauchy)
	}
}

func TestDistancesFromReferenceDraws(t *testing.T) {
	const text = `
targets: {grid: {d: [1, 2]}, model: {kind: normal, dimension: d}}
sample: {from: targets, samplers: {rwm: {covariance: 9}}, iterations: 50, burn_in: 0, starts: [0], keep: %s}
metrics: {from: sample, measure: [ks, wasserstein], variables: [x1], reference: reference.csv}
truth: {kind: metrics, from: sample, measure: [ks]}`
	dir := t.TempDir()
	// The chains stay at 0 for a while, so they tie with the file.
	writeFile(t, dir, "reference.csv", "d,x1\n1,0\n2,7\n1,0\n1,-1.5\n1,0.25\n")
	r := runIn(t, dir, fmt.Sprintf(text, "{draws: true}"))
	stored, draws := r.rows("metrics"), r.rows("sample_draws")
	for d, reference := range map[int][]float64{1: {-1.5, 0, 0, 0.25}, 2: {7}} {
		x := slices.Sorted(slices.Values(draws.where(row{"d": d}).numbers("x1")))
		// Between samples of equal size, the distance pairs the order statistics.
		area := 0.0
		for i := range 100 {
			area += math.Abs(x[i/2]-reference[i*len(reference)/100]) / 100
		}
		near(t, fmt.Sprint("case ", d), stored.where(row{"d": d}).numbers("value"), stat.KolmogorovSmirnov(x, nil, reference, nil), area)
	}
	truth := r.rows("truth")
	if r = runIn(t, dir, fmt.Sprintf(text, "{}")); !reflect.DeepEqual(r.rows("metrics"), stored) || !reflect.DeepEqual(r.rows("truth"), truth) {
		t.Errorf("the chains give %v, and the stored draws %v", r.rows("metrics"), stored)
	}
	writeFile(t, dir, "reference.csv", "d,x1\n1,100\n2,100\n")
	near(t, "ks after the file has changed", runIn(t, dir, fmt.Sprintf(text, "{}")).rows("metrics").where(row{"metric": "ks"}).numbers("value"), 1, 1)
	for file, want := range map[string]string{
		"d,x1\n1,0\n":         "has no draws for this target, whose d is 2",
		"d,y\n1,0\n2,0\n":     `reference.csv:1:1: no column "x1"`,
		"d,x1\n1,0\n2,oops\n": "reference.csv:3:3: row 2",
	} {
		dir := t.TempDir()
		writeFile(t, dir, "reference.csv", file)
		if _, err := planText(dir, fmt.Sprintf(text, "{}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", file, err, want)
		}
	}
}

func TestWeightErrorAndSwitches(t *testing.T) {
	const text = `
targets: {model: {kind: normal_mixture, dimension: 1, components: [{weight: 0.2, mean: -2}, {weight: 0.7, mean: 0}, {weight: 0.1, mean: 1}]}}
sample: {from: targets, samplers: {rwm: {covariance: 4}}, replicates: 3, chains: 2, iterations: 600, keep: %s}
metrics: {from: sample, measure: [weight_error, switches]}`
	r := runStages(t, fmt.Sprintf(text, "{draws: true}"))
	if live := runStages(t, fmt.Sprintf(text, "{}")).rows("metrics"); !reflect.DeepEqual(live, r.rows("metrics")) {
		t.Errorf("the chains give %v, and the stored draws %v", live, r.rows("metrics"))
	}
	// The regions meet midway between the means.
	cdf := func(x float64) float64 {
		return 0.2*distuv.UnitNormal.CDF(x+2) + 0.7*distuv.UnitNormal.CDF(x) + 0.1*distuv.UnitNormal.CDF(x-1)
	}
	excess, switches := []float64{-cdf(-1), cdf(-1) - cdf(0.5), cdf(0.5) - 1}, 0.0
	for chain := 1; chain <= 2; chain++ {
		previous := 0
		for i, x := range r.rows("sample_draws").where(row{"replicate": 2, "chain": chain}).numbers("x1") {
			region, _ := slices.BinarySearch([]float64{-1, 0.5}, x)
			if excess[region] += 1.0 / 600; i > 0 && region != previous {
				switches++
			}
			previous = region
		}
	}
	want := (math.Abs(excess[0]) + math.Abs(excess[1]) + math.Abs(excess[2])) / 2
	if got := r.rows("metrics").where(row{"replicate": 2}).numbers("value"); !(math.Abs(got[0]-want) < 0.002) || got[1] != switches {
		t.Errorf("got %v, want %v and %v", got, want, switches)
	}
}

func TestDerivedMetrics(t *testing.T) {
	const text = `
targets: {grid: {d: [2]}, model: {kind: normal, dimension: d}}
sample: {from: targets, samplers: {rwm: {covariance: 1}}, replicates: 2, iterations: 100, checkpoints: 2}
metrics: {from: sample, measure: [evaluations, sd, local_moves], derive: {%s}}
summary: {kind: aggregate, from: metrics}`
	r := runStages(t, fmt.Sprintf(text, "cost: evaluations * d, ratio: cost / square(sd), null_too: local_moves > 0, infinite: 1 / (sd - sd)"))
	measured := r.rows("metrics").where(row{"replicate": 1, "iteration": 100})
	sd, null := measured.where(row{"metric": "sd"}).numbers("value"), math.NaN()
	near(t, "the metrics", measured.numbers("value"), 101, sd[0], sd[1], null, 202, 202/sd[0]/sd[0], 202/sd[1]/sd[1], null, null, null)
	near(t, "the mean cost", r.rows("summary").where(row{"metric": "cost", "variable": nil}).numbers("mean"), 122, 202)
	for derive, want := range map[string]string{
		"a: sd / rhat":             "uses the metric rhat; add that to measure",
		"a: sd / evaluation":       `x.yaml:4:83: derive.a: unknown name "evaluation"; did you mean "evaluations"?`,
		"a: 'sd > 0 ? 1 : lg(sd)'": `unknown function "lg"`,
		"a: b, b: sd":              `unknown name "b"`,
		"rhat: sd":                 "already the name",
		"a b: sd":                  "cannot name a metric",
		"a: 2 * d":                 "uses no metric",
	} {
		if _, err := planText("", fmt.Sprintf(text, derive)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", derive, err, want)
		}
	}
}
