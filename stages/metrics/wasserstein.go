package metrics

import "math"

func init() {
	Register("wasserstein", Metric{
		Help:        "The Wasserstein distance of order 1 of the kept states from the true marginal, or from the reference draws.",
		Better:      Lower,
		PerVariable: true,
		Compares:    true,
		FromDraws: func(d *Draws) float64 {
			if area := d.distances().area; !d.Reference.heavy && !math.IsInf(area, 0) {
				return area
			}
			return math.NaN()
		},
	})
}
