package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("weight_error", Metric{
		Help:         "The total variation between the shares of the kept states in the true regions and those regions' probabilities.",
		Better:       Lower,
		Check:        hasRegions,
		DrawsSuffice: true,
		FromStates: func(s Subject) Recorder {
			regions := max(len(s.Target.(forward.Regional).Weights()), 1)
			return &occupancy{classifier: newClassifier(s), counts: lanes.NewMat(regions, s.Replicates.Count)}
		},
	})
}

// occupancy counts the states in each true region.
type occupancy struct {
	classifier
	counts *lanes.Mat
}

func (o *occupancy) Record(chains []samplers.Observation) {
	if o.counts.Rows() == 1 {
		return
	}
	counts, width := o.counts.Flat(), o.counts.Width()
	for _, chain := range chains {
		for lane, region := range o.classify(chain) {
			counts[int(region)*width+lane]++
		}
	}
}

func (o *occupancy) Restart(lane int) { o.counts.SetColumn(lane, make([]float64, o.counts.Rows())) }

func (o *occupancy) Code(c *state.Coder) { c.Values(o.counts) }

// Value is ½ Σₖ |nₖ/n - pₖ|.
func (o *occupancy) Value(lane int) float64 {
	if o.counts.Rows() == 1 {
		return math.NaN()
	}
	counts, sum := o.counts.Column(nil, lane), 0.0
	all := floats.Sum(counts)
	for k, p := range o.target.Probabilities() {
		sum += math.Abs(counts[k]/all - p)
	}
	return sum / 2
}
