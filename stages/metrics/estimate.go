package metrics

func init() {
	Register("estimate", Metric{
		Help:        "The mean of the kept states; in annealing, the best point.",
		Better:      Unmoved,
		PerVariable: true,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Estimate[b.Variable] })
		},
	})
}
