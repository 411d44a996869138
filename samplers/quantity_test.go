package samplers

import (
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// A report draws its ellipses from the covariance as it stands, whatever the sampler.
func TestEverySamplerReportsTheCovarianceOfTheStates(t *testing.T) {
	const variance = 9
	target := must((&forward.Normal{Dimension: 1, Shape: forward.Shape{Covariance: setting.Isotropic(variance)}}).Target())
	checked := 0
	for _, kind := range new(setting.Choice[Algorithm]).Kinds() {
		_, kept := run(t, target, defaults(kind.Name), lanes.Replicates{Seed: 1, Count: 1}, [][]float64{{1}, {-1}}, 4000)
		adaptive, ok := kept.sampler.(Adaptive)
		if !ok {
			continue
		}
		for _, q := range adaptive.Adaptation(0) {
			if q.Name == "covariance" && q.Region == 0 {
				if checked++; math.Abs(q.Value/variance-1) > 0.2 {
					t.Errorf("%s reports the variance %.2f, not %d", kind.Name, q.Value, variance)
				}
			}
		}
	}
	if checked < 6 {
		t.Errorf("only %d samplers report a covariance", checked)
	}
}
