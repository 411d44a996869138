package metrics

import "github.com/roadrunner/roadrunner/samplers"

func init() {
	Register("gradients", Metric{
		Help: "The number of evaluations that had a gradient, warm-up included.",
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Gradients })
		},
	})
	Register("gradients_per_step", Metric{
		Help: "The mean number of gradients in a kept step; null for a sampler without them.",
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Statistic(samplers.Gradients) })
		},
	})
}
