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
