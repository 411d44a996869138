package metrics

import (
	"errors"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

func hasRegions(target forward.Target) error {
	if _, ok := target.(forward.Regional); !ok {
		return errors.New("it has no true regions")
	}
	return nil
}

// A classifier finds the true regions of a block's states.
type classifier struct {
	target  forward.Regional
	regions lanes.Vec
	scratch *lanes.Mat
}

func newClassifier(s Subject) classifier {
	width := s.Replicates.Count
	return classifier{s.Target.(forward.Regional), lanes.NewVec(width, 0), lanes.NewMat(len(s.Target.Variables()), width)}
}

// classify returns the region of each lane, until it is called again.
func (c classifier) classify(chain samplers.Observation) lanes.Vec {
	c.target.Classify(c.regions, chain.Variables, c.scratch)
	return c.regions
}
