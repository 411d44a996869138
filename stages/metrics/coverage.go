package metrics

import "math"

func init() {
	Register("coverage", Metric{
		Help:        "1 if the central 95% interval of the kept states holds the true value, and 0 if not.",
		Better:      Unmoved,
		PerVariable: true,
		Check:       hasTrueMean,
		FromDraws: func(d *Draws) float64 {
			truths, _ := trueMoments(d.Target)
			switch low, high := d.interval(); {
			case math.IsNaN(truths[d.Variable]) || math.IsNaN(low):
				return math.NaN()
			case low <= truths[d.Variable] && truths[d.Variable] <= high:
				return 1
			default:
				return 0
			}
		},
	})
}
