package metrics

import (
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func hasTrueMean(target forward.Target) error {
	if _, drawn := target.(forward.DrawnTruth); drawn {
		return nil
	}
	if means, _ := trueMoments(target); !anyKnown(means) {
		return errors.New("it has no known mean, which a model of your own takes from `truth`")
	}
	return nil
}

// trueMoments returns nothing for a target that does not know its moments.
func trueMoments(target forward.Target) (means, variances []float64) {
	if truth, ok := target.(forward.Truth); ok {
		return truth.Moments()
	}
	return nil, nil
}

func anyKnown(moments []float64) bool {
	return slices.ContainsFunc(moments, func(x float64) bool { return !math.IsNaN(x) })
}

// trueValues returns the function that gives the variables' true values in a replicate.
func trueValues(target forward.Target) func(lanes.Replicates) ([]float64, error) {
	if drawn, ok := target.(forward.DrawnTruth); ok {
		return drawn.TrueValues
	}
	means, _ := trueMoments(target)
	return func(lanes.Replicates) ([]float64, error) { return means, nil }
}

// eachError measures how far each summary's estimate lies above the truth.
func (b Batch) eachError(measure func(difference float64) float64) ([]float64, error) {
	values, truthOf := make([]float64, len(b.Summaries)), trueValues(b.Target)
	for i, s := range b.Summaries {
		truth, err := truthOf(b.Replicates.Lane(s.Replicate - b.Replicates.First))
		if err != nil {
			return nil, err
		}
		values[i] = measure(s.Estimate[b.Variable] - truth[b.Variable])
	}
	return values, nil
}

// truth returns the variable's true value, or NaN.
func (d *Draws) truth() float64 {
	truth, err := trueValues(d.Target)(d.Replicate)
	if err != nil {
		return math.NaN()
	}
	return truth[d.Variable]
}
