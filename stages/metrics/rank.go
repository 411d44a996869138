package metrics

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// Rank names the metric that calibration tests.
const Rank = "rank"

func init() {
	Register(Rank, Metric{
		Help:        "The share of the kept states below the true value. With a truth drawn from the prior, a right sampler makes it uniform.",
		Better:      Unmoved,
		PerVariable: true,
		Check:       hasTrueMean,
		FromDraws:   rank,
	})
}

func rank(d *Draws) float64 {
	truth := d.truth()
	if math.IsNaN(truth) {
		return truth
	}
	var below, equal, all float64
	for _, chain := range d.Chains {
		for _, x := range chain {
			if all++; x < truth {
				below++
			} else if x == truth {
				equal++
			}
		}
	}
	// A derived variable may take few values. Its ranks are uniform only if ties are broken at random.
	if _, drawn := d.Target.(forward.DrawnTruth); drawn && equal > 0 {
		u := lanes.NewMat(1, 1)
		d.Replicate.Streams("rank", d.Variable).Uniforms(u)
		below = math.FMA(u.Flat()[0], equal, below)
	}
	return below / all
}
