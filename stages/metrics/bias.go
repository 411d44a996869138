package metrics

func init() {
	Register("bias", Metric{
		Help:        "The estimate minus the true value; its mean over the replicates is the bias.",
		Better:      NearZero,
		PerVariable: true,
		Check:       hasTrueMean,
		FromSummaries: func(b Batch) ([]float64, error) {
			truth, _ := trueMoments(b.Target)
			return b.Each(func(s *Summary) float64 { return s.Estimate[b.Variable] - truth[b.Variable] })
		},
	})
}
