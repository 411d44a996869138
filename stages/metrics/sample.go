package metrics

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// A Sample holds evenly spaced draws of one replicate, completed for its rows of data. It thins more
// as the chains grow, and never looks at their final length, so a longer run can go on from a shorter one.
type Sample struct {
	forward.Rowwise
	parameters, numbers, most int

	// Of the steps that it has seen, it holds every spacing-th.
	steps, spacing int
	// chains holds each chain's draws, end to end.
	chains [][]float64
}

// sampleNumbers bounds the memory of a sample, unless that would leave fewer than leastSampled draws.
const sampleNumbers, leastSampled = 8 << 20, 200

// NewSample returns a sample of at most so many draws, for the one replicate in the block. The caller closes it.
func NewSample(target forward.Target, replicate lanes.Replicates, most int) *Sample {
	predictive := target.(forward.Predictive)
	numbers := predictive.Extent().Numbers
	return &Sample{
		Rowwise: predictive.OpenRows(replicate), parameters: len(forward.SpaceOf(target).Names()), numbers: numbers,
		most: min(most, max(sampleNumbers/numbers, leastSampled)), spacing: 1,
	}
}

// Add takes in one lane of the chains after a kept step.
func (s *Sample) Add(chains []samplers.Observation, lane int) error {
	if s.chains == nil {
		s.chains = make([][]float64, len(chains))
	}
	if s.steps++; s.steps%s.spacing == 0 && s.steps/s.spacing > max(s.most/len(chains), 1) {
		s.halve()
	}
	if s.steps%s.spacing != 0 {
		return nil
	}
	for c, chain := range chains {
		draw, err := s.Complete(chain.Variables.Slice(0, s.parameters).Column(nil, lane))
		if err != nil {
			return err
		}
		s.chains[c] = append(s.chains[c], draw...)
	}
	return nil
}

// halve keeps every second draw.
func (s *Sample) halve() {
	for c, all := range s.chains {
		kept := all[:0]
		for end := 2 * s.numbers; end <= len(all); end += 2 * s.numbers {
			kept = append(kept, all[end-s.numbers:end]...)
		}
		s.chains[c] = kept
	}
	s.spacing *= 2
}

// Draws returns those of one chain after another.
func (s *Sample) Draws() (draws [][]float64) {
	for _, all := range s.chains {
		draws = slices.AppendSeq(draws, slices.Chunk(all, s.numbers))
	}
	return draws
}

// Parameter returns each chain's draws of one parameter.
func (s *Sample) Parameter(index int) [][]float64 {
	chains := make([][]float64, len(s.chains))
	for c, all := range s.chains {
		for i := index; i < len(all); i += s.numbers {
			chains[c] = append(chains[c], all[i])
		}
	}
	return chains
}

// Code implements [state.Value].
func (s *Sample) Code(c *state.Coder) {
	c.Ints(&s.steps, &s.spacing)
	state.List(c, &s.chains, func(chain *[]float64, c *state.Coder) { c.Slices(chain) })
}
