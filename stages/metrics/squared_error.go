package metrics

import (
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
)

func init() {
	Register("squared_error", Metric{
		Help:        "The squared distance of the estimate from the true mean.",
		Better:      Lower,
		PerVariable: true,
		Check:       hasTrueMean,
		FromSummaries: func(b Batch) ([]float64, error) {
			means, _ := trueMoments(b.Target)
			return b.Each(func(s *Summary) float64 { return square(s.Estimate[b.Variable] - means[b.Variable]) })
		},
	})
}

func hasTrueMean(target forward.Target) error {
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

func square(x float64) float64 { return x * x }
