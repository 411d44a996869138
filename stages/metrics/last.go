package metrics

func init() {
	Register("last", Metric{
		Help:        "The final state of the first chain.",
		Better:      Unmoved,
		PerVariable: true,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Last[b.Variable] })
		},
	})
}
