package metrics

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("switches", Metric{
		Help:         "The number of moves from one true region to another between kept states, in all the chains.",
		Better:       Higher,
		Check:        hasRegions,
		DrawsSuffice: true,
		FromStates: func(s Subject) Recorder {
			c := newClassifier(s)
			return &switches{classifier: c, defined: c.target.Weights() != nil, all: lanes.NewVec(s.Replicates.Count, 0), stays: lanes.NewVec(s.Replicates.Count, 0)}
		},
	})
}

// switches counts the steps in all, and those that stay in their true region.
type switches struct {
	classifier
	defined    bool
	all, stays lanes.Vec
	// previous holds the last regions of each chain, once there has been a state.
	previous []lanes.Vec
}

func (s *switches) Record(chains []samplers.Observation) {
	for i, chain := range chains {
		regions := s.classify(chain)
		if i == len(s.previous) {
			s.previous = append(s.previous, lanes.NewVec(len(regions), 0))
		} else {
			lanes.Equal(s.previous[i], s.previous[i], regions)
			lanes.Add(s.stays, s.stays, s.previous[i])
			lanes.Affine(s.all, s.all, 1, 1)
		}
		copy(s.previous[i], regions)
	}
}

// Restart makes each chain's next step one that leaves its region, and takes that step off in advance.
func (s *switches) Restart(lane int) {
	s.all[lane], s.stays[lane] = -float64(len(s.previous)), 0
	for _, regions := range s.previous {
		regions[lane] = math.NaN()
	}
}

func (s *switches) Code(c *state.Coder) {
	c.Values(s.all, s.stays)
	state.List(c, &s.previous, func(regions *lanes.Vec, c *state.Coder) { c.Slices((*[]float64)(regions)) })
}

func (s *switches) Value(lane int) float64 {
	if !s.defined {
		return math.NaN()
	}
	return s.all[lane] - s.stays[lane]
}
