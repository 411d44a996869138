package metrics

import "math"

func init() {
	Register("coverage", Metric{
		Help:        "1 if the central 95% interval of the kept states holds the true value, and 0 if not.",
		Better:      Unmoved,
		PerVariable: true,
		Check:       hasTrueMean,
		FromDraws: func(d *Draws) float64 {
			truth := d.truth()
			switch low, high := d.interval(); {
			case math.IsNaN(truth) || math.IsNaN(low):
				return math.NaN()
			case low <= truth && truth <= high:
				return 1
			default:
				return 0
			}
		},
	})
}
