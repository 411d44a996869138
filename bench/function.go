package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/roadrunner/roadrunner/cli"
	"github.com/roadrunner/roadrunner/internal/stats"
)

func init() {
	register("function", "Random-walk Metropolis on a plain Go function, through the Go API", compareFunction)
}

const functionReplicates, functionIterations = 2000, 1000

func compareFunction(b *bench) (err error) {
	command := func(model string) func() float64 {
		file := filepath.Join(b.folder, "function.yaml")
		return func() float64 {
			var stderr strings.Builder
			args := []string{"run", file, "--jobs", "1", "--force", "--out", file + ".out", "--set", "targets.model=" + model}
			if cli.Run(context.Background(), args, io.Discard, &stderr) != cli.ExitDone {
				err = fmt.Errorf("%s: %s", model, &stderr)
			}
			return 0
		}
	}
	if err := b.write("function.yaml", fmt.Sprintf(`stages:
  targets: {model: function}
  sample: {from: targets, replicates: %d, iterations: %d, samplers: {rwm: {covariance: 4}}}`, functionReplicates, functionIterations)); err != nil {
		return err
	}
	labels := []string{"the function, in a Metropolis loop of its own", "the function, in a whole run", "the built-in normal, in a whole run"}
	sides := []func() float64{func() float64 { return metropolisLoop(standardNormal) }, command("{kind: function, dimension: 2}"), command("{kind: normal, dimension: 2}")}
	times := make([][]float64, len(sides))
	for range b.repeats {
		for i, side := range sides {
			times[i] = append(times[i], nanoseconds(side)/(functionReplicates*functionIterations))
		}
	}
	for i, label := range labels {
		fmt.Printf("  %-*s %8.1f ns a step\n", labelWidth, label, stats.Sort(times[i]).Quantile(0.5))
	}
	return err
}

// metropolisLoop takes as many steps as the experiment, and keeps only one sum.
func metropolisLoop(logDensity func([]float64) float64) (sum float64) {
	random, x, y := rand.New(rand.NewPCG(1, 2)), make([]float64, 2), make([]float64, 2)
	atX := logDensity(x)
	for range functionReplicates * functionIterations {
		for i := range y {
			y[i] = x[i] + 2*random.NormFloat64()
		}
		if atY := logDensity(y); random.Float64() < math.Exp(atY-atX) {
			x, y, atX = y, x, atY
		}
		sum += x[0]
	}
	return sum
}
