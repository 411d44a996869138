package metrics

func init() {
	Register("ess_tail", Metric{
		Help:        "The effective sample size for the 5% and 95% quantiles.",
		Better:      Higher,
		PerVariable: true,
		FromDraws:   func(d *Draws) float64 { return d.Diagnose().TailESS },
	})
}
