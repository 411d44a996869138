package metrics

func init() {
	Register("rhat", Metric{
		Help:        "The rank-normalised split R-hat, near 1 if the chains agree.",
		Better:      Lower,
		PerVariable: true,
		FromDraws:   func(d *Draws) float64 { return d.Diagnose().Rhat },
	})
}
