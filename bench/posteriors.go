package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/testenv"
)

func init() {
	for name, set := range map[string]posteriorSet{
		"posteriors": {"Fits of large posteriors, beside Stan and NumPyro", []string{"logistic", "horseshoe", "irt", "counts", "volatility"}, false},
		"held_out":   {"Fits of large posteriors that nothing was tuned on, beside Stan", []string{"lasso", "league", "crossed", "trend", "clinics"}, true},
		"dense":      {"Fits of a Gaussian process and an ODE, beside Stan", []string{"gp", "predators"}, false},
	} {
		register(name, set.about, set.compare)
	}
}

// A posteriorSet is models that Stan and the runner both have. Its own are in the folder posteriors, and the others in ../shared.
type posteriorSet struct {
	about  string
	models []string
	own    bool
}

// The environment names the folder that ../shared/peers/stan/build has filled, and a Python with NumPyro. Building
// Stan takes minutes, so the comparison is left out without the first, even in CI.
const stanVariable, numPyroVariable = "BENCH_STAN", "BENCH_NUMPYRO"

// higherTargets holds the ratios to the better peer that are asked of some models, in place of 2.
var higherTargets = map[string]float64{"gp": 10, "predators": 50}

// dataSeed is not the one of the examples' data, which the fit was tuned on.
const dataSeed = "2"

// A peerFit is what the peers' scripts print.
type peerFit struct {
	Seconds, ESS, Gradients float64
	Mean, SD                map[string]float64
}

func (s posteriorSet) compare(b *bench) error {
	if os.Getenv(stanVariable) == "" {
		fmt.Printf("  skipped: set %s as docs/performance.md says\n", stanVariable)
		return nil
	}
	peers, python, err := s.prepare(b)
	if err != nil {
		return err
	}
	var ratios []float64
	for _, model := range s.models {
		stanArgs := []string{python, filepath.Join(peers, "sample.py"), filepath.Join(os.Getenv(stanVariable), "models", model), model + ".csv"}
		var stanRates, numPyroRates, ourRates, stanCosts, nutsCosts []float64
		worst := 0.0
		for seed := range int(b.repeats) {
			stan, err := b.peerFit(append(stanArgs, strconv.Itoa(seed+1))...)
			if err != nil {
				return err
			}
			ours, err := b.ourFit(model, fmt.Sprint("seed=", seed+1))
			if err != nil {
				return err
			}
			stanRates, ourRates, worst = append(stanRates, stan.ESS/stan.Seconds), append(ourRates, ours.ESS/ours.Seconds), max(worst, ours.distance(stan))
			if numPyro := os.Getenv(numPyroVariable); numPyro != "" && !s.own && model != "predators" {
				fit, err := b.peerFit("taskset", "-c", "0", numPyro, filepath.Join(peers, "with_numpyro.py"), model+".csv", strconv.Itoa(seed+1))
				if err != nil {
					return err
				}
				numPyroRates = append(numPyroRates, fit.ESS/fit.Seconds)
			}
			nuts, err := b.ourFit(model, fmt.Sprint("seed=", seed+1), "sample.samplers={nuts: {metric: variance}}", "sample.chains=4", "sample.iterations=2000")
			if err != nil {
				return err
			}
			stanCosts, nutsCosts = append(stanCosts, stan.Gradients/stan.ESS), append(nutsCosts, nuts.Gradients/nuts.ESS)
		}
		best, rate := stat.GeometricMean(stanRates, nil), stat.GeometricMean(ourRates, nil)
		fmt.Printf("  %s: ESS a second: ours %.0f, Stan %.0f", model, rate, best)
		if numPyroRates != nil {
			fmt.Printf(", NumPyro %.0f", stat.GeometricMean(numPyroRates, nil))
			best = max(best, stat.GeometricMean(numPyroRates, nil))
		}
		fmt.Println()
		ratios = append(ratios, rate/best)
		atLeast("  ours / the better peer", rate/best, cmp.Or(higherTargets[model], 2))
		atMost("  the means' largest difference from Stan's, in sd", worst, 0.2)
		atMost("  nuts's gradients for an effective draw / Stan's", stat.GeometricMean(nutsCosts, nil)/stat.GeometricMean(stanCosts, nil), 1.25)
	}
	atLeast("geometric mean", stat.GeometricMean(ratios, nil), 4)
	return nil
}

// prepare writes the set's experiments and data, and returns the peers' folder and a Python for their scripts.
func (s posteriorSet) prepare(b *bench) (peers, python string, err error) {
	if peers, err = testenv.Find("peers/stan"); err == nil {
		python, err = testenv.FindPython("arviz_stats")
	}
	if err != nil {
		return "", "", fmt.Errorf("%w: %w", errAbsent, err)
	}
	experiments, simulator := filepath.Join(peers, "..", "..", "examples", "posteriors"), peers
	if s.own {
		experiments = filepath.Join(testenv.Root(), "bench", "posteriors")
		simulator = experiments
	}
	for _, model := range s.models {
		text, err := os.ReadFile(filepath.Join(experiments, model+".yaml"))
		if err == nil {
			err = b.write(model+".yaml", string(text))
		}
		if err != nil {
			return "", "", err
		}
	}
	_, err = b.once(process{args: []string{python, "-B", filepath.Join(simulator, "simulate.py"), ".", dataSeed}})
	return peers, python, err
}

func (b *bench) peerFit(args ...string) (fit peerFit, err error) {
	used, err := b.once(process{args: args, env: []string{"PYTHONDONTWRITEBYTECODE=1"}})
	if err != nil {
		return fit, err
	}
	return fit, json.Unmarshal([]byte(used.stdout), &fit)
}

// ourFit runs a model's experiment. Its seconds are those of the whole process, and its gradients those of 4,000 kept steps.
func (b *bench) ourFit(model string, settings ...string) (fit peerFit, err error) {
	const measures = "metrics.measure=[estimate, sd, ess_bulk, ess_tail, rhat, gradients_per_step]"
	out := filepath.Join(b.folder, "outputs", "fit")
	used, err := b.once(b.runner(model, model+".yaml", append(settings, measures)...).with(model, "--out", out))
	if err != nil {
		return fit, err
	}
	folder, err := results.Open(out)
	if err != nil {
		return fit, err
	}
	rows, err := folder.Read("metrics")
	if err != nil {
		return fit, err
	}
	fit = peerFit{Seconds: used.cpu, ESS: math.Inf(1), Mean: map[string]float64{}}
	variables, values := column.Variable.Of(rows), column.Value.Of(rows)
	for i, metric := range column.Metric.Of(rows) {
		switch {
		case slices.Contains([]string{"ess_bulk", "ess_tail"}, metric):
			fit.ESS = min(fit.ESS, values[i])
		case metric == "estimate":
			fit.Mean[variables[i]] = values[i]
		case metric == "gradients_per_step":
			fit.Gradients = 4000 * values[i]
		}
	}
	return fit, nil
}

// distance is the largest difference of any mean from a peer's, in the peer's standard deviations.
// The horseshoe's local scales have Cauchy tails, and so no means.
func (f peerFit) distance(peer peerFit) (most float64) {
	for name, mean := range peer.Mean {
		if !strings.HasPrefix(name, "local[") {
			most = max(most, math.Abs(f.Mean[name]-mean)/peer.SD[name])
		}
	}
	return most
}
