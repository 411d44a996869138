package formula

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func TestAPriorIsDrawnInOrderAndWithinItsBounds(t *testing.T) {
	const width = 4000
	target := build(t, "", `
parameters: {theta: {size: 2}, mu: {}, s: {lower: 0}, flat: {}, a: {}, b: {}}
density: ["theta ~ normal(mu + [0, 100], 3)", "mu ~ normal(1000, 4)", "s ~ normal(0, 2)", "5 ~ normal(flat, s)", "a ~ normal(b, 1)", "b ~ normal(a / 2, 1)"]`)
	prior, x := target.(forward.Bayesian).OpenPrior(width), lanes.Repeat([]float64{0, 0, 0, 1, 7, 7, 7}, width)
	prior.Draw(x, lanes.Replicates{Seed: 1, Count: 1}.Streams("prior", 0))
	for row, want := range [][2]float64{{1000, 5}, {1100, 5}, {1000, 4}, {2 * math.Sqrt(2/math.Pi), 2 * math.Sqrt(1-2/math.Pi)}, {7, 0}, {7, 0}, {7, 0}} {
		mean, sd := stat.MeanStdDev(x.Row(row), nil)
		if prior.Covers(row) != (want[1] > 0) || math.Abs(mean-want[0]) > 0.06*want[1] || math.Abs(sd-want[1]) > 0.05*want[1] {
			t.Errorf("%s has the mean %g and the sd %g, want %v", target.Variables()[row], mean, sd, want)
		}
	}
	want := logNormal(1, 3, 3) + logNormal(2, 103, 3) + logNormal(3, 1000, 4) + logNormal(4, 0, 2)
	if got := evaluate(target.(forward.Bayesian).OpenPrior(1), 1, 2, 3, 4, 5, 6, 7); !near(got, want, 1e-12) {
		t.Errorf("the prior's log density is %g, want %g", got, want)
	}
}

func TestAMixtureOfParametersIsKnownToBeMultimodal(t *testing.T) {
	for line, want := range map[string]bool{
		"b ~ mixture(0.5, normal(0, 0.01), normal(0, 2))":      true,
		"log_mix(0.5, -b^2, -(b - 9)^2)":                       true,
		"[1, 2] ~ mixture(0.5, normal(b, 0.01), normal(0, 2))": false,
		"b ~ logistic(0, 1)":                                   false,
	} {
		if got := forward.TraitsOf(build(t, "", `{parameters: {b: {}}, density: ["`+line+`"]}`)).Multimodal; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
