package metrics

import "math"

func init() {
	Register("sd", Metric{
		Help:        "The standard deviation of the kept states.",
		Better:      Unmoved,
		PerVariable: true,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return math.Sqrt(s.Variance[b.Variable]) })
		},
	})
}
