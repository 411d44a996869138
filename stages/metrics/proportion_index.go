package metrics

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("proportion_index", Metric{
		Help:   "How far the split of the kept states between two true regions is from their weights.",
		Better: Lower,
		Check: func(target forward.Target) error {
			if err := hasRegions(target); err != nil {
				return err
			}
			if k := len(target.(forward.Regional).Weights()); k != 0 && k != 2 {
				return fmt.Errorf("the index is defined for 2 true regions, and it has %d", k)
			}
			return nil
		},
		DrawsSuffice: true,
		FromStates: func(s Subject) Recorder {
			return &visits{classifier: newClassifier(s), all: lanes.NewVec(s.Replicates.Count, 0), second: lanes.NewVec(s.Replicates.Count, 0)}
		},
	})
}

// visits counts the states in all, and those in the second true region.
type visits struct {
	classifier
	all, second lanes.Vec
}

func (v *visits) Record(chains []samplers.Observation) {
	for _, chain := range chains {
		lanes.Add(v.second, v.second, v.classify(chain))
	}
	lanes.Affine(v.all, v.all, 1, float64(len(chains)))
}

func (v *visits) Restart(lane int) { v.all[lane], v.second[lane] = 0, 0 }

func (v *visits) Code(c *state.Coder) { c.Values(v.all, v.second) }

// Value is | |n₁ - n₂|/n - |2w₁ - 1| |.
func (v *visits) Value(lane int) float64 {
	weights := v.target.Weights()
	if weights == nil {
		return math.NaN()
	}
	n1, n2 := v.all[lane]-v.second[lane], v.second[lane]
	return math.Abs(math.Abs(n1-n2)/v.all[lane] - math.Abs(weights[0]-weights[1]))
}
