package metrics

func init() {
	Register("ks", Metric{
		Help:        "The Kolmogorov-Smirnov distance of the kept states from the true marginal, or from the reference draws.",
		Better:      Lower,
		PerVariable: true,
		Compares:    true,
		FromDraws:   func(d *Draws) float64 { return d.distances().largest },
	})
}
