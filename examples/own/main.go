// Own is the runner with a target, a sampler, a metric and a kind of stage of a user's own.
// Copy its folder into a module of yours, and run "go run . run own.yaml".
package main

import (
	"math"

	"github.com/roadrunner/roadrunner/cli"
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

func main() {
	forward.RegisterFunc("laplace", "Two independent standard Laplace variables.", 2, laplace)
	samplers.Register("box", "A random walk with uniform steps.", func() samplers.Algorithm { return &Box{Reach: 1} })
	metrics.Register("within_one", metrics.Metric{Help: "The share of states between -1 and 1.", PerVariable: true, FromDraws: withinOne})
	stages.Register("best", "The sampler with the least mean of a metric.", func() stages.Kind { return &Best{} })
	cli.Main()
}

func laplace(x []float64) float64 { return -math.Abs(x[0]) - math.Abs(x[1]) }

// withinOne should come to 1 - 1/e = 0.632 on the target above.
func withinOne(draws *metrics.Draws) float64 {
	inside, all := 0.0, 0.0
	for _, chain := range draws.Chains {
		for _, x := range chain {
			if all++; math.Abs(x) < 1 {
				inside++
			}
		}
	}
	return inside / all
}
