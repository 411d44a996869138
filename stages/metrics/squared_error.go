package metrics

func init() {
	Register("squared_error", Metric{
		Help:          "The squared distance of the estimate from the true mean.",
		Better:        Lower,
		PerVariable:   true,
		Check:         hasTrueMean,
		FromSummaries: func(b Batch) ([]float64, error) { return b.eachError(square) },
	})
}

func square(x float64) float64 { return x * x }
