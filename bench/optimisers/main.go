// Optimisers maximises the density of an experiment's first stage with one of gonum's
// methods, from random starts, and prints the log density that each start reaches.
//
//	optimisers EXPERIMENT nelder-mead|cma-es STARTS
//
// The methods get what the annealer has: the compiled density, the unbounded
// coordinates and the same law of starts.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"gonum.org/v1/gonum/optimize"

	"github.com/roadrunner/roadrunner/forward"
	_ "github.com/roadrunner/roadrunner/forward/formula" // registers its model
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "optimisers:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return fmt.Errorf("got %d arguments; give an experiment, nelder-mead or cma-es, and a number of starts", len(args))
	}
	starts, err := strconv.Atoi(args[2])
	if err != nil {
		return err
	}
	target, err := open(args[0])
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range starts {
		start := make([]float64, target.Space().Dimension())
		for i := range start {
			start[i] = 4*random.Float64() - 2
		}
		method, patience := choose(args[1], random)
		// A run stops once it gains little, so that it wastes no time on digits that the benchmark ignores.
		settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 0.1, Iterations: patience}}
		result, err := optimize.Minimize(optimize.Problem{Func: objective(target)}, start, settings, method)
		if result == nil {
			return err
		}
		fmt.Println(-result.F)
	}
	return nil
}

// choose returns a method, and how many of its iterations may pass without a gain. These
// settings did best of those tried on the benchmark's mixture; with gonum's default
// population, CMA-ES never came near the optimum.
func choose(name string, random *rand.Rand) (optimize.Method, int) {
	if name == "cma-es" {
		return &optimize.CmaEsChol{Population: 150, Src: random}, 60
	}
	return &optimize.NelderMead{SimplexSize: 2}, 300
}

func open(path string) (*forward.Transformed, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, err := config.Parse(config.Source{Name: path, Text: string(text)})
	if err != nil {
		return nil, err
	}
	var model setting.Choice[forward.Model]
	if err := root.Get("stages").Get("targets").Get("model").Decode(&model, nil); err != nil {
		return nil, err
	}
	target, err := model.Settings.Target()
	if err != nil {
		return nil, err
	}
	opened, err := forward.Open(target, lanes.Replicates{Count: 1})
	if err != nil {
		return nil, err
	}
	return opened.Through(opened.Space().Unconstrained()), nil
}

// objective is minus the log density, without the Jacobian.
func objective(target *forward.Transformed) func([]float64) float64 {
	u, value := lanes.NewMat(target.Space().Dimension(), 1), lanes.NewVec(1, 0)
	return func(x []float64) float64 {
		u.SetColumn(0, x)
		point, logJacobian := target.Point(u)
		if math.IsInf(logJacobian[0], -1) || target.Density().Evaluate(value, point) != nil || !(value[0] > math.Inf(-1)) {
			return math.MaxFloat64
		}
		return -value[0]
	}
}
