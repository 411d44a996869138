package metrics

import "github.com/roadrunner/roadrunner/samplers"

func init() {
	Register("local_moves", Metric{
		Help: "The share of adaptive_mixture's kept steps that were local moves and not jumps; null for other samplers.",
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Statistic(samplers.LocalMove) })
		},
	})
}
