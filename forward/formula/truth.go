package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/lanes"
)

// withTruth is a target that knows the true values of some variables, and has NaN for the others.
type withTruth struct {
	*target
	values []float64
}

func (t withTruth) Moments() (mean, variance []float64) {
	return t.values, lanes.NewVec(len(t.values), math.NaN())
}

func (t *target) withTruth() (forward.Target, error) {
	var names []string
	for _, p := range t.Parameters {
		names = append(names, p.Name)
	}
	for _, d := range t.Derived {
		names = append(names, d.Name)
	}
	for _, given := range t.Truth {
		if !slices.Contains(names, given.Name) {
			return nil, setting.At("truth", setting.Errorf(given.Name, "is no parameter or derived variable; %s", spelling.Hint(given.Name, names)))
		}
	}
	point, err := t.truePoint()
	if err != nil {
		return nil, err
	}
	derived, err := t.trueDerived(point)
	if err != nil {
		return nil, err
	}
	// A trial brings out mistakes in the simulation while they can still be placed in the file.
	_, err = t.simulate(lanes.Replicates{Count: 1})
	return withTruth{t, append(point, derived...)}, err
}

// truthOf returns the true value that the settings give a name, or NaNs.
func (s *script) truthOf(name string, length int) ([]float64, error) {
	given, _ := lookup(s.Truth, name)
	if !given.Given() {
		return lanes.NewVec(length, math.NaN()), nil
	}
	values, err := given.Resolve(length)
	return values, setting.At("truth", setting.At(name, err))
}

func (t *target) truePoint() (point []float64, err error) {
	for _, p := range t.Parameters {
		input := t.exact.inputs[p.Name]
		values, err := t.truthOf(p.Name, input.Length)
		if err != nil {
			return nil, err
		}
		if slices.Min(values) < input.Bounds.Low || slices.Max(values) > input.Bounds.High {
			return nil, setting.At("truth", setting.Errorf(p.Name, "must lie within the parameter's bounds, %g and %g", input.Bounds.Low, input.Bounds.High))
		}
		if math.IsNaN(values[0]) && len(t.Simulate) > 0 {
			return nil, setting.At("simulate", fmt.Errorf("needs the true value of every parameter; give %s one under `truth`", p.Name))
		}
		point = append(point, values...)
	}
	return point, nil
}

// trueDerived computes each derived variable that has no true value of its own, if all that it depends on has one.
func (t *target) trueDerived(point []float64) (all []float64, err error) {
	known := map[*graph.Node]lanes.Vec{}
	for _, p := range t.Parameters {
		if rows, _ := t.space.Find(p.Name); !math.IsNaN(point[rows.First]) {
			known[t.exact.inputs[p.Name]] = point[rows.First:rows.End]
		}
	}
	for i, node := range t.exact.derived {
		values, err := t.truthOf(t.Derived[i].Name, node.Length)
		if err != nil {
			return nil, err
		}
		computable := math.IsNaN(values[0])
		for input := range graph.Sources(node) {
			computable = computable && known[input] != nil
		}
		if computable {
			p := graph.Compile(1, known, node)
			p.Run()
			values = p.Outputs[0]
		}
		all = append(all, values...)
	}
	return all, nil
}
