package stages

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// wells is two equally deep wells, with curvatures 1 and 4.
const wells = "-min((x + 1)^2 / 2, 2 * (x - 1)^2)"

// annealing is an experiment that anneals a formula.
func annealing(model, settings string) string {
	return fmt.Sprintf("targets: {model: {kind: formula, %s}}\nanneal: {from: targets, %s}\n", model, settings)
}

const measureLast = "metrics: {from: anneal, measure: [last]}\n"

// offTwoThirds is how many standard errors the share of states in the wide well lies from 2/3.
func offTwoThirds(states []float64) float64 {
	wide := 0.0
	for _, x := range states {
		if x < 1.0/3 {
			wide++
		}
	}
	n := float64(len(states))
	return math.Abs(wide/n-2.0/3) / math.Sqrt(2/(9*n))
}

func TestWellsAreWeightedOnTheParametersAsWritten(t *testing.T) {
	t.Parallel()
	const slow = "schedule: {kind: log, gamma: 3}"
	for _, c := range []struct {
		bounds, tilt, settings string
	}{
		{"lower: -3, upper: 3", "", slow + ", covariance: 4"},
		{"lower: -2.5, upper: 30", "", slow},
		{"lower: -2.5", "", slow},
		{"", "", slow},
		// The control ends at the law of a chain that forgets the Jacobian of the logarithm.
		{"lower: -2.5", " - log(x + 2.5) / (3 * log(1501))", slow},
	} {
		model := fmt.Sprintf("parameters: {x: {%s}}, density: ['%s']", c.bounds, wells+c.tilt)
		r := runStages(t, annealing(model, "replicates: 1500, iterations: 1500, "+c.settings)+measureLast)
		if z := offTwoThirds(r.rows("metrics").numbers("value")); (z > 3.5) != (c.tilt != "") {
			t.Errorf("%+v: the share in the wide well is %.1f standard errors from 2/3", c, z)
		}
	}
}

func TestOptimaOfTheWellsHaveTheirHessianWeights(t *testing.T) {
	t.Parallel()
	r := runStages(t, annealing("parameters: {x: {lower: -3, upper: 3}}, density: ['"+wells+"']", "replicates: 50, iterations: 2000, covariance: 4, schedule: {kind: log, gamma: 2}"))
	optima := r.rows("anneal_optima")
	if len(optima) != 2 || optima[0]["replicates"].(float64)+optima[1]["replicates"].(float64) != 50 {
		t.Fatalf("the optima are %v", optima)
	}
	for _, o := range optima {
		weight := map[float64]float64{-1: 1, 1: 0.5}[math.Round(o["x"].(float64))]
		closeTo(t, "the weight", o["hessian_weight"], weight, 0.01)
		closeTo(t, "the limit share", o["limit_share"], weight/1.5, 0.01)
	}
	// The energy is highest, at 8, where x is 3.
	closeTo(t, "gamma0", r.rows("anneal")[0]["gamma0"], 1.0/8, 1e-4)
}

func closeTo(t *testing.T, what string, got any, want, tolerance float64) {
	t.Helper()
	if x, ok := got.(float64); !ok || !(math.Abs(x-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

// distanceToGibbs is the total variation between the states and exp(-βH) for the wells, over a few bins.
func distanceToGibbs(states []float64, beta float64) (distance float64) {
	bin := func(x float64) int {
		if x < 1.0/3 {
			return min(int(math.Abs(x+1)*math.Sqrt(beta)), 2)
		}
		return 3 + min(int(2*math.Abs(x-1)*math.Sqrt(beta)), 2)
	}
	var mass, counts [6]float64
	total := 0.0
	for x := -2.9995; x < 3; x += 0.001 {
		density := math.Exp(-beta * min((x+1)*(x+1)/2, 2*(x-1)*(x-1)))
		mass[bin(x)], total = mass[bin(x)]+density, total+density
	}
	for _, x := range states {
		counts[bin(x)]++
	}
	for i := range mass {
		distance += math.Abs(counts[i]/float64(len(states))-mass[i]/total) / 2
	}
	return distance
}

func TestChainsApproachTheGibbsMeasureOfAnEstimatedEnergy(t *testing.T) {
	t.Parallel()
	// Hₙ is H less x times the mean of n standard normals.
	distances := func(rows int) (all []float64, last []float64) {
		model := fmt.Sprintf("parameters: {x: {lower: -3, upper: 3}}, density: ['%s + x * y', 'y ~ normal(0, 1)'], simulate: [y], rows: %d, truth: {x: -1}", wells, rows)
		states := runStages(t, annealing(model, "replicates: 1600, iterations: 4096, arrival: 4096, checkpoints: 3, covariance: 4, schedule: {kind: log, gamma: 2}")+measureLast).rows("metrics")
		for _, n := range cells.Checkpoints(0, 4096, 3) {
			last = states.where(row{"iteration": n}).numbers("value")
			all = append(all, distanceToGibbs(last, 2*math.Log(float64(1+n))))
		}
		return all, last
	}
	falls := func(d []float64) bool { return d[0] > d[1] && d[1] > d[2] && d[2] < 0.04 }
	if d, last := distances(4096); !falls(d) || offTwoThirds(last) > 3.5 {
		t.Errorf("the distances are %.3f, and the last share is %.1f standard errors from 2/3", d, offTwoThirds(last))
	}
	if d, last := distances(8); falls(d) || offTwoThirds(last) < 3.5 {
		t.Errorf("the control, whose data stop coming, passes with the distances %.3f", d)
	}
}

// drifting writes a sample whose first rows mislead, and returns it.
func drifting(t *testing.T, dir string) (y []float64) {
	text := []byte("y\n")
	for i := range 200 {
		y = append(y, float64(i*i)/1000+float64(i%3))
		text = fmt.Appendln(text, y[i])
	}
	writeFile(t, dir, "y.csv", string(text))
	return y
}

const normalSample = "data: y.csv, parameters: {mu: {}, sigma: {lower: 0}}, density: ['y ~ normal(mu, sigma)']"

func TestEstimatesAreTheMaximumLikelihoodOfAllTheData(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	mean, sd := stat.PopMeanStdDev(drifting(t, dir), nil)
	for polish, tolerance := range map[bool]float64{true: 1e-4, false: 0.1} {
		// The first observations fit far better than all do, so a stale best point would win.
		r := runIn(t, dir, annealing(normalSample, fmt.Sprint("replicates: 9, iterations: 2000, polish: ", polish)))
		for _, end := range r.rows("anneal_ends") {
			closeTo(t, "mu", end["mu"], mean, tolerance)
			closeTo(t, "sigma", end["sigma"], sd, tolerance)
		}
		optima := r.rows("anneal_optima")
		closeTo(t, "the share", optima[0]["replicate_share"], 1, 0)
		// The Hessian is diag(n, 2n)/σ².
		closeTo(t, "the weight", optima[0]["hessian_weight"], sd*sd/(200*math.Sqrt2), 1e-2)
	}
}

func TestAnOptimumFarFromTheStartsIsReached(t *testing.T) {
	t.Parallel()
	r := runStages(t, annealing("parameters: {x: {}, s: {lower: 0}}, density: ['x ~ normal(3e7, 1e3)', 's ~ normal(1e9, 1e5)']", "replicates: 4"))
	for _, end := range r.rows("anneal_ends") {
		closeTo(t, "x", end["x"], 3e7, 100)
		closeTo(t, "s", end["s"], 1e9, 1e4)
	}
}

func TestAnEnergyOfAnySizeHasTheSameOptimum(t *testing.T) {
	t.Parallel()
	for _, size := range []string{"1e-30", "1", "1e12"} {
		model := "parameters: {x: {lower: -5, upper: 5}}, density: ['" + size + " * (3 * cos(6 * (x - 1)) - 3 - (x - 1)^2)']"
		for _, end := range runStages(t, annealing(model, "replicates: 8, iterations: 2000")).rows("anneal_ends") {
			closeTo(t, "at the size "+size+", x", end["x"], 1, 0.01)
		}
	}
}

func TestAChainRightAtABoundHasNotRunOff(t *testing.T) {
	t.Parallel()
	r := runStages(t, annealing("parameters: {x: {lower: 0}}, density: ['-x']", "starts: [{x: 1e-200}], iterations: 10"))
	closeTo(t, "the number on a bound", r.rows("anneal")[0]["flagged"], 1, 0)
}

func TestObservationsCanRuleOutAState(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	y := drifting(t, dir)
	r := runIn(t, dir, annealing("data: y.csv, parameters: {top: {lower: 0, upper: 100}}, density: ['y ~ uniform(-1, top)']", "replicates: 5, iterations: 2000"))
	closeTo(t, "the finished replicates", r.rows("anneal")[0]["replicates"], 5, 0)
	closeTo(t, "top", r.rows("anneal_optima")[0]["top"], max(y[197], y[199]), 0.01)
}

func TestSchedulesFollowTheirFormulas(t *testing.T) {
	t.Parallel()
	for schedule, beta := range map[string]func(n float64) float64{
		"{kind: log, gamma: 2}":                    func(n float64) float64 { return 2 * math.Log(1+n) },
		"{kind: power, gamma: 3, exponent: 1.5}":   func(n float64) float64 { return 3 * math.Pow(n, 1.5) },
		"{kind: geometric, start: 0.5, end: 5000}": func(n float64) float64 { return 0.5 * math.Pow(1e4, n/100) },
	} {
		for _, reading := range runStages(t, "targets: {"+twoModes+"}\nanneal: {from: targets, iterations: 100, schedule: "+schedule+"}").rows("anneal_energy") {
			near(t, schedule, []float64{reading["beta"].(float64)}, beta(reading["iteration"].(float64)))
		}
	}
}

func TestEstimatesOnABoundAreFlagged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "y.csv", "y\n0\n0\n0\n0\n0\n0\n1\n-2\n3\n-1.5\n")
	for model, want := range map[string]any{
		"data: y.csv, parameters: {s: {lower: 0}}, density: ['y ~ mixture([0.5, 0.5], normal(0, s), normal(0, 2))']": "s",
		"parameters: {a: {lower: 0, upper: 1}, b: {upper: 2}}, density: ['b - (a - 0.5)^2']":                         "b",
		"parameters: {w: {size: 3, simplex: true}}, density: ['log(w[1]) + log(w[2])']":                              "w[3]",
		"parameters: {s: {size: 2, lower: 0, ordered: true}}, density: ['s ~ normal([0.004, 0.005], 1e-4)']":         nil,
		"parameters: {a: {}, b: {}, c: {}}, density: ['[a, b, c] ~ normal(1, 1)', 'a + b < 1']":                      "a, b",
		"parameters: {a: {}}, density: ['a ~ uniform(0, 1)', '-a']":                                                  "a",
		"data: y.csv, parameters: {top: {lower: 0, upper: 9}}, density: ['y ~ uniform(-9, top)']":                    "top",
		"parameters: {a: {}}, density: ['a ~ uniform(0, 1)', 'a ~ normal(1e-4, 1e-4)']":                              nil,
		"parameters: {small: {lower: 0, upper: 1}}, density: ['small ~ normal(1e-4, 1e-5)']":                         nil,
	} {
		for _, polish := range []bool{false, true} {
			r := runIn(t, dir, annealing(model, fmt.Sprint("replicates: 3, iterations: 1500, polish: ", polish)))
			if ends := r.rows("anneal_ends").where(row{"on_bound": want}); len(ends) != 3 || (r.summary.Warnings.Count > 0) != (want != nil) {
				t.Errorf("%s, polish %v: the ends are %v, with the warnings %v", model, polish, r.rows("anneal_ends"), r.summary.Warnings)
			}
		}
	}
}

func TestADensityWithoutATopGivesNoCleanEstimate(t *testing.T) {
	t.Parallel()
	for _, iterations := range []int{100, 10_000} {
		cell := runStages(t, annealing("parameters: {x: {}}, density: [x]", fmt.Sprint("replicates: 3, polish: true, iterations: ", iterations))).rows("anneal")[0]
		if cell["failed"].(float64)+cell["flagged"].(float64) != 3 {
			t.Errorf("after %d iterations: %v", iterations, cell)
		}
	}
}

func TestSingularitiesComeLastAndRidgesHaveNoWeight(t *testing.T) {
	t.Parallel()
	const spike = "parameters: {x: {lower: 0, upper: 1}}, density: ['max(-log(x) - 3, -50 * (x - 0.6)^2)']"
	optima := runStages(t, annealing(spike, "replicates: 40, iterations: 30, polish: true")).rows("anneal_optima")
	if last := optima[len(optima)-1]; optima[0]["on_bound"] != nil || last["on_bound"] != "x" || last["log_density"].(float64) < 10 {
		t.Errorf("the optima are %v", optima)
	}
	const ridge = "parameters: {x: {lower: -1, upper: 1}, y: {}}, density: ['-(x - y)^2']"
	if optima := runStages(t, annealing(ridge, "replicates: 4, polish: true, iterations: 500")).rows("anneal_optima"); len(optima.where(row{"hessian_weight": nil})) < len(optima) {
		t.Errorf("the optima are %v", optima)
	}
}

func TestAnnealingDoesNotDependOnTheWidth(t *testing.T) {
	t.Parallel()
	const model = "parameters: {w: {size: 2, simplex: true}, mu: {size: 2}, s: {lower: 0}}, density: ['y ~ mixture(w, normal(mu[1], s), normal(mu[2], s))'], " +
		"simulate: [y], rows: 150, truth: {w: [0.3, 0.7], mu: [40, 50], s: 2}"
	var first rowList
	for _, replicates := range []int{1, 3, 21} {
		r := runStages(t, annealing(model, fmt.Sprint("iterations: 1500, polish: true, checkpoints: 3, replicates: ", replicates))+"metrics: {from: anneal, measure: [estimate, last, evaluations]}")
		if own := r.rows("metrics").where(row{"replicate": 0}); first == nil {
			first = own
		} else if !reflect.DeepEqual(own, first) {
			t.Errorf("among %d, the first replicate gives\n%v\nand alone\n%v", replicates, own, first)
		}
		// Unbounded components do not drift away, and their labels do not part the replicates.
		if share := r.rows("anneal")[0]["share_at_first"].(float64); replicates > 20 && share < 0.9 {
			t.Errorf("the optima are %v", r.rows("anneal_optima"))
		}
	}
}

func TestSwappedComponentsAreOneOptimumOnlyIfInterchangeable(t *testing.T) {
	t.Parallel()
	for weights, want := range map[string]int{"[0.5, 0.5]": 1, "[0.3, 0.7]": 2} {
		model := "parameters: {mu: {size: 2, lower: -9, upper: 9}}, density: ['y ~ mixture(" + weights + ", normal(mu[1], 1), normal(mu[2], 1))'], simulate: [y], rows: 300, truth: {mu: [-3, 3]}"
		// Two steps leave the polish to find whichever optimum is nearest.
		r := runStages(t, annealing(model, "replicates: 40, iterations: 2, polish: true, covariance: 1e-4"))
		if optima := r.rows("anneal_optima"); len(optima) != want {
			t.Errorf("with the weights %s, the optima are %v", weights, optima)
		}
	}
}

func TestMirroredOptimaAreNotTakenForNewLabels(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "y.csv", "y\n3\n3.1\n5\n4.9\n")
	for line, want := range map[string][]float64{
		"y ~ normal(a^2, b)": {0.5, 0.5},
		"y ~ mixture([0.5, 0.5], normal(a, 0.2), normal(b, 0.2))": {1},
	} {
		model := "data: y.csv, parameters: {a: {lower: -6, upper: 6}, b: {lower: 0.1, upper: 6}}, density: ['" + line + "']"
		shares := runIn(t, dir, annealing(model, "replicates: 20, iterations: 1500, polish: true")).rows("anneal_optima").numbers("limit_share")
		if !floats.EqualApprox(shares, want, 1e-3) {
			t.Errorf("%s: the limit shares are %v, want %v", line, shares, want)
		}
	}
}

func TestTheoremsAreJudged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "y.csv", "y\n1\n-1\n")
	const (
		fixed = "parameters: {x: {lower: -3, upper: 3}}, density: ['" + wells + "']"
		// H is (x² + 1)/2, which is at most 5.
		estimated = "data: y.csv, parameters: {x: {lower: -3, upper: 3}}, density: ['-(y - x)^2 / 2']"
	)
	for _, c := range []struct{ model, settings, want string }{
		{fixed, "covariance: 1, schedule: {kind: log, gamma: 0.12}", "so are those of theorem 2"},
		{fixed, "covariance: 1, schedule: {kind: log, gamma: 0.13}", "would need a gamma below gamma0, not 0.13; gamma0 is about 0.125"},
		{fixed, "", "would need the log schedule, a fixed covariance"},
		{estimated, "", "gamma0 is about 0.1"},
		{estimated, "arrival: 0, schedule: geometric", "gamma0 is about 0.2"},
		{normalSample, "", "theorem 1 (beta_n delta_n -> 0) would need two bounds on every parameter"},
		{"data: y.csv, parameters: {s: {lower: 0, upper: 9}}, density: ['y ~ normal(0, s)']", "", "-> 0) would need an energy that stays finite"},
		{"simulate: [y], rows: 500000, truth: {s: 1}, parameters: {s: {lower: 0, upper: 9}}, density: ['y ~ student_t(3, 0, s)', 'lgamma(s * exp(y))']", "", "-> 0) would need an energy that stays finite up to the bounds, which is too costly"},
	} {
		if notes := must(planText(dir, annealing(c.model, c.settings)))(t).Notes(); len(notes) != 1 || !strings.Contains(notes[0], c.want) {
			t.Errorf("%+v: the notes are %q", c, notes)
		}
	}
}

func TestBadAnnealingIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	drifting(t, dir)
	const regression = "data: y.csv, parameters: {x: {}}, density: ['kernel_regression(y, y, x)']"
	for text, want := range map[string]string{
		annealing(normalSample, "schedule: geometric"):                               "cannot vanish",
		annealing(normalSample, "schedule: {kind: power, exponent: 0.5}"):            "cannot vanish",
		annealing(regression, "schedule: {kind: power, exponent: 0.45}"):             "exponent below 0.4",
		annealing(normalSample, "arrival: 0, schedule: {kind: geometric, end: 0.1}"): "not above the start",
		annealing(normalSample, "schedule: {kind: log, gamma: 0}"):                   "gamma",
		annealing(normalSample, "schedule: logg"):                                    `did you mean "log"`,
		annealing(normalSample, "block: 4"):                                          "has no hmm",
		annealing(normalSample, "iterations: 10, arrival: 11"):                       "after the last",
		annealing(normalSample, "iterations: 10, checkpoints: 11"):                   "only 10 iterations",
		annealing(normalSample, "starts: [[0, 1], [1, 1]]"):                          "one chain",
		annealing(normalSample, "covariance: [1, 2, 3]"):                             "covariance",
	} {
		if _, err := planText(dir, text); err == nil || !strings.HasPrefix(err.Error(), "x.yaml:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%sgot %v, want an error with %q", text, err, want)
		}
	}
}

func TestPublishedOptimaAreReached(t *testing.T) {
	t.Parallel()
	data := testenv.Path(t, "data")
	const stateRow = "{size: 3, simplex: true}"
	for _, c := range []struct {
		model, settings, column string
		want, tolerance         float64
	}{
		{
			"data: " + data + "/earthquakes.csv, parameters: {rate: {size: 3, lower: 1, upper: 50}, a: " + stateRow + ", b: " + stateRow + ", c: " + stateRow + "}, " +
				"density: ['count ~ hmm([a, b, c], poisson(rate[1]), poisson(rate[2]), poisson(rate[3]))']",
			"block: 4, polish: true", "log_density", -329.4603, 1e-4,
		},
		{
			"data: " + data + "/faithful.csv, parameters: {w: {lower: 0, upper: 1}, a: {}, b: {}, s: {lower: 0}}, density: ['waiting ~ mixture([w, 1 - w], normal(a, s), normal(b, s))']",
			"polish: true", "log_density", -1034.002, 1e-3,
		},
		{"data: " + data + "/mcycle.csv, parameters: {at: {lower: 2.4, upper: 57.6}}, density: ['-kernel_regression(accel, times, at)']", "", "at", 21.5, 1.5},
	} {
		best := runStages(t, annealing(c.model, "replicates: 8, "+c.settings)).rows("anneal_optima")[0]
		closeTo(t, c.model, best[c.column], c.want, c.tolerance)
		closeTo(t, "its share", best["replicate_share"], 1, 0.25)
	}
}

func TestAnnealingExamplesRunUnchanged(t *testing.T) {
	t.Parallel()
	example := func(name string) testRun {
		dir := t.TempDir()
		// The example finds its data beside its own folder.
		if err := os.Symlink(testenv.Path(t, "data"), dir+"/data"); err != nil {
			t.Fatal(err)
		}
		if err := os.Mkdir(dir+"/examples", 0o777); err != nil {
			t.Fatal(err)
		}
		return runIn(t, dir+"/examples", string(must(os.ReadFile(testenv.Path(t, "examples/"+name)))(t)))
	}
	reached := 0
	for _, height := range example("earthquakes.yaml").rows("metrics").where(row{"metric": "log_density"}).numbers("value") {
		if math.Abs(height+342.3183) < 1e-4 {
			reached++
		}
	}
	if reached < 58 {
		t.Errorf("%d of the 64 replicates reach the log likelihood -342.3183", reached)
	}
	if z := offTwoThirds(example("wells.yaml").rows("metrics").where(row{"variable": "x"}).numbers("value")); !(z < 3.5) {
		t.Errorf("the share in the wide well is %.1f standard errors from 2/3", z)
	}
}
