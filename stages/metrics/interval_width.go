package metrics

func init() {
	Register("interval_width", Metric{
		Help:        "The length of the central 95% interval of the kept states.",
		Better:      Unmoved,
		PerVariable: true,
		FromDraws: func(d *Draws) float64 {
			low, high := d.interval()
			return high - low
		},
	})
}
