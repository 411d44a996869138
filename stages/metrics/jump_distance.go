package metrics

func init() {
	Register("jump_distance", Metric{
		Help:   "The mean squared length of the kept steps; a rejection counts as 0.",
		Better: Higher,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.Each(func(s *Summary) float64 { return s.Jump })
		},
	})
}
