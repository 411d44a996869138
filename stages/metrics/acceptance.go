package metrics

func init() {
	Register("acceptance", Metric{
		Help: "The share of kept steps whose move was accepted.",
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Acceptance })
		},
	})
}
