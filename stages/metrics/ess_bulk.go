package metrics

func init() {
	Register("ess_bulk", Metric{
		Help:        "The effective sample size for the centre of the distribution.",
		Better:      Higher,
		PerVariable: true,
		FromDraws:   func(d *Draws) float64 { return d.Diagnose().BulkESS },
	})
}
