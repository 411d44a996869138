package formula

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func TestTruthsComeFromThePriorThatTheDensityHas(t *testing.T) {
	// The mean of |z|, and of the larger of two standard normals.
	half, larger := math.Sqrt(2/math.Pi), 1/math.Sqrt(math.Pi)
	for text, want := range map[string][]float64{
		"parameters: {s: {lower: 0}, far: {lower: 3}}\ndensity: ['s ~ normal(0, 2)', 'far ~ normal(0, 1)']\nderived: {t: 2 * s}": {2 * half, 3.2831, 4 * half},
		// The density lacks the truncation's constant, so the bound on x moves mu too. A draw of x given mu would leave that at 0.
		"parameters: {x: {lower: 0}, mu: {}}\ndensity: ['x ~ normal(mu, 1)', 'mu ~ normal(0, 1)']":       {2 * larger, larger},
		"parameters: {m: {size: 2, ordered: true}}\ndensity: ['m ~ normal(0, 1)']":                       {-larger, larger},
		"parameters: {a: {lower: 0, upper: 1}, b: {lower: 0, upper: 1}}\ndensity: ['a + b < 1']":         {1.0 / 3, 1.0 / 3},
		"parameters: {p: {size: 2, simplex: true}}\ndensity: ['p ~ dirichlet([1, 3])']":                  {0.25, 0.75},
		"parameters: {p: {size: 3, simplex: true}, a: {}}\ndensity: ['a ~ normal(p[1], 1)']":             {1.0 / 3, 1.0 / 3, 1.0 / 3, 1.0 / 3},
		"parameters: {s: {}}\ndensity: ['s ~ normal(0, 1)', 'y ~ normal(0, s)']\nsimulate: [y]\nrows: 2": {half},
	} {
		target, truths := build(t, "", text+"\ntruth: prior").(forward.DrawnTruth), make([][]float64, len(want))
		for replicate := range 1000 {
			values, err := target.TrueValues(lanes.Replicates{Seed: 1, First: replicate, Count: 1})
			if err != nil {
				t.Fatal(err)
			}
			for v, x := range values {
				truths[v] = append(truths[v], x)
			}
		}
		for v := range want {
			if mean, sd := stat.MeanStdDev(truths[v], nil); !(math.Abs(mean-want[v]) < 4*sd/math.Sqrt(1000)) {
				t.Errorf("%s\nvariable %d has the mean %v, want %v", text, v+1, mean, want[v])
			}
		}
	}
}

func TestAllChainsOfAReplicateHaveItsTruthAndData(t *testing.T) {
	const text = "parameters: {mu: {}}\ndensity: ['mu ~ normal(0, 100)', 'y ~ normal(mu, 0.001)']\nderived: {centre: mean(y)}\nsimulate: [y]\nrows: 3\ntruth: prior"
	d, err := build(t, "", text).Open(lanes.Replicates{Seed: 1, First: 4, Count: 4, Chains: 2})
	if err != nil {
		t.Fatal(err)
	}
	for lane := range 4 {
		truth, err := build(t, "", text).(forward.DrawnTruth).TrueValues(lanes.Replicates{Seed: 1, First: 2 + lane/2, Count: 1})
		data := d.(*density).simulated["y"].Column(nil, lane)
		if err != nil || math.Abs(slices.Max(data)-truth[0]) > 0.01 || !near(truth[1], stat.Mean(data, nil), 1e-12) {
			t.Errorf("lane %d has the data %v, and its replicate the truth %v (%v)", lane, data, truth, err)
		}
	}
}

func TestPriorsThatCannotBeDrawnFromAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"parameters: {a: {}}\ndensity: ['-a^2']":                                                  "m.yaml:1:17: parameters.a: needs one line",
		"parameters: {a: {}}\ndensity: ['a ~ normal(0, 1)', 'a ~ normal(1, 1)']":                  "the density has 2",
		"parameters: {a: {}}\ndensity: ['a ~ normal(0, 1)', '-a^2']":                              "m.yaml:2:31: density.2: `truth: prior` cannot draw",
		"parameters: {a: {}}\ndensity: ['a ~ normal(0, 1)', 'x ~ normal(a, 1)']\ndata: d.csv":     "list its column under `simulate`",
		"parameters: {a: {}}\ndensity: ['a ~ normal(x, 1)']\ndata: d.csv":                         "several densities",
		"parameters: {a: {lower: 9}}\ndensity: ['a ~ normal(0, 1)']":                              "lies within its bounds",
		"parameters: {a: {}}\ndensity: ['a ~ normal(0, 1)', 'a > 9']":                             "m.yaml:2:34: none of 2000 draws",
		"parameters: {a: {}, b: {}}\ndensity: ['a ~ normal(b, 1)', 'b ~ normal(a, 1)']":           "itself",
		"parameters: {a: {lower: 50}, b: {}}\ndensity: ['a ~ normal(b, 1)', 'b ~ normal(0, 1)']":  "keep breaking its bounds",
		"parameters: {a: {size: 2}}\ndensity: ['a ~ multi_normal([0, 0], [[1, 0.5], [0.5, 1]])']": "several variables",
	} {
		if _, err := read(withData(t, "x\n1\n2\n"), text+"\ntruth: prior"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, err, want)
		}
	}
}
