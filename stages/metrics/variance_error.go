package metrics

import (
	"errors"

	"github.com/roadrunner/roadrunner/forward"
)

func init() {
	Register("variance_error", Metric{
		Help:        "The squared distance of the kept states' variance from the true variance.",
		Better:      Lower,
		PerVariable: true,
		Check: func(target forward.Target) error {
			if _, variances := trueMoments(target); !anyKnown(variances) {
				return errors.New("it has no known variance")
			}
			return nil
		},
		FromSummaries: func(b Batch) ([]float64, error) {
			_, variances := trueMoments(b.Target)
			return b.Each(func(s *Summary) float64 { return square(s.Variance[b.Variable] - variances[b.Variable]) })
		},
	})
}
