package metrics

func init() {
	Register("bias", Metric{
		Help:        "The estimate minus the true value; its mean over the replicates is the bias.",
		Better:      NearZero,
		PerVariable: true,
		Check:       hasTrueMean,
		FromSummaries: func(b Batch) ([]float64, error) {
			return b.eachError(func(difference float64) float64 { return difference })
		},
	})
}
