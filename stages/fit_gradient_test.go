package stages

import (
	"fmt"
	"strings"
	"testing"
)

func normalsOf(size int, line, sample string) string {
	return fmt.Sprintf("targets: {model: {kind: formula, parameters: {x: {size: %d}}, density: ['x ~ normal(0, 1)', '%s']}}\nsample: {from: targets, %s}\n", size, line, sample) +
		"metrics: {from: sample, measure: [gradients_per_step]}"
}

func TestAFitTakesGradientsOnlyIfItIsLargeAndSmooth(t *testing.T) {
	for _, c := range []struct {
		size     int
		line     string
		gradient bool
	}{{19, "x[1]", false}, {20, "x[1]", true}, {20, "floor(x[1])", false}, {1500, "floor(x[1])", true}} {
		r := runIn(t, t.TempDir(), normalsOf(c.size, c.line, "iterations: 40, search: 1"))
		if steps := r.rows("metrics").numbers("value"); (steps[0] > 0) != c.gradient {
			t.Errorf("%d parameters with %s take %v gradients a step", c.size, c.line, steps)
		}
	}
}

func TestOnlyALinearSamplerTakesThousandsOfParameters(t *testing.T) {
	if _, err := planText(t.TempDir(), normalsOf(100_000, "x[1]", "samplers: [hmc]")); err != nil {
		t.Error(err)
	}
	if _, err := planText(t.TempDir(), normalsOf(1001, "x[1]", "samplers: [am]")); err == nil || !strings.Contains(err.Error(), "am takes at most 1000 parameters") {
		t.Errorf("the error is %v", err)
	}
}

func TestALargeFitLooksBeyondItsStart(t *testing.T) {
	// x[1] has two modes of equal mass, near ±2.
	twoModes := formulaOf("x: {size: 20}", "x ~ normal(0, 3)", "4 ~ normal(x[1]^2, 0.2)")
	for _, settings := range []string{"starts: [{x: 2}]", "starts: [{x: 2}], burn_in: 20"} {
		if miss := missBy(runStages(t, fitOf(twoModes, settings)), 0, 2); miss > 0.2 {
			t.Errorf("with %s, the mean is off by %.2f sd", settings, miss)
		}
	}
}

func TestALargeFitMayHaveNoStartButTheGivenOne(t *testing.T) {
	// The density is 0 unless x[1] lies within 1 of 10⁹.
	remote := formulaOf("x: {size: 20}", "x[2:] ~ normal(0, 1)", "5 * log1m((x[1] - 1e9)^2)")
	if miss := missBy(runStages(t, fitOf(remote, "starts: [{x: [1e9"+strings.Repeat(", 0", 19)+"]}], iterations: 600")), 1e9, 0.28); miss > 0.2 {
		t.Errorf("the mean is off by %.2f sd", miss)
	}
}
