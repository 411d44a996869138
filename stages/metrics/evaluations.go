package metrics

func init() {
	Register("evaluations", Metric{
		Help:   "The number of evaluations of the target, warm-up included.",
		Better: Lower,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Evaluations })
		},
	})
}
