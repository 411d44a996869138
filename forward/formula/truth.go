package formula

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

// Truth is the true values that a formula is given. It has none with `truth: prior`.
type Truth forward.TrueValues

// DecodeConfig implements config.Decoder.
func (t *Truth) DecodeConfig(node config.Node, values config.Values) error {
	if !node.IsScalar() {
		return node.Decode((*forward.TrueValues)(t), values)
	}
	if node.Text() != "prior" {
		return node.Errorf("truth cannot be %q; write prior, or a map such as {mu: 0, sigma: 1}", node.Text())
	}
	return nil
}

// withTruth is a target that knows the true values of some variables, and has NaN for the others.
type withTruth struct {
	*target
	values []float64
}

func (t withTruth) Moments() (mean, variance []float64) {
	return t.values, lanes.NewVec(len(t.values), math.NaN())
}

func (t *target) withTruth() (_ forward.Target, err error) {
	if t.truePoint, err = t.space.TruePoint(forward.TrueValues(t.Truth), t.Derived.Names()...); err != nil {
		return nil, err
	}
	known := map[*graph.Node]lanes.Vec{}
	for _, p := range t.Parameters {
		if rows, _ := t.space.Find(p.Name); !math.IsNaN(t.truePoint[rows.First]) {
			known[t.exact.inputs[p.Name]] = t.truePoint[rows.First:rows.End]
		} else if len(t.Simulate) > 0 {
			return nil, setting.Errorf("simulate", "needs the true value of every parameter; give %s one under `truth`", p.Name)
		}
	}
	values := slices.Clone(t.truePoint)
	for i, d := range t.Derived {
		given, _ := forward.TrueValues(t.Truth).Lookup(d.Name)
		derived, err := trueDerived(t.exact.derived[i], given, known)
		if err != nil {
			return nil, setting.At("truth", setting.At(d.Name, err))
		}
		values = append(values, derived...)
	}
	// A trial brings out mistakes in the simulation while they can still be placed in the file.
	_, err = t.simulate(lanes.Replicates{Count: 1})
	return withTruth{t, values}, err
}

// trueDerived computes a variable that is given no true value, if all that it depends on is known.
func trueDerived(x *graph.Node, given forward.Vector, known map[*graph.Node]lanes.Vec) ([]float64, error) {
	if given.Given() {
		return given.Resolve(x.Length)
	}
	for input := range graph.Sources(x) {
		if known[input] == nil {
			return lanes.NewVec(x.Length, math.NaN()), nil
		}
	}
	p := graph.Compile(1, known, x)
	p.Run()
	return p.Outputs[0], nil
}
