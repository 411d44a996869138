package metrics

import "github.com/roadrunner/roadrunner/samplers"

func init() {
	Register("divergences", Metric{
		Help:   "The share of kept steps whose trajectory diverged; null for a sampler without gradients.",
		Better: Lower,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Statistic(samplers.Divergent) })
		},
	})
}
