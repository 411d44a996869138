package lanes

import "github.com/roadrunner/roadrunner/state"

// MaskedStreams holds a random stream for each lane that moves on only when that lane draws.
// So a lane may draw a varying count of numbers, as in a slice sampler's loops, and
// its numbers still do not depend on the other lanes.
type MaskedStreams struct {
	state *Mat
	// next is where the state would be if every lane drew.
	next *Mat
}

// MaskedStreams opens the replicates' streams for one purpose and chain.
func (r Replicates) MaskedStreams(purpose string, chain int) *MaskedStreams {
	state := r.Streams(purpose, chain).state
	return &MaskedStreams{state, state.Clone()}
}

// Uniforms fills dst with draws from the open interval (0, 1) in the lanes where drawing
// is 1. What it leaves in the other lanes must not be used.
func (s *MaskedStreams) Uniforms(dst *Mat, drawing Vec) {
	s.words(dst, drawing)
	toUniform(dst.data)
}

// Normals is like Uniforms, for standard normal draws.
func (s *MaskedStreams) Normals(dst *Mat, drawing Vec) {
	s.words(dst, drawing)
	partners := make([]float64, len(dst.data))
	surprisals(partners, dst.data)
	toNormals(dst.data, partners)
}

func (s *MaskedStreams) words(dst *Mat, drawing Vec) {
	copy(s.next.data, s.state.data)
	randomWords(dst, s.next)
	for row := range s.state.rows {
		Either(s.state.Row(row), drawing, s.next.Row(row), s.state.Row(row))
	}
}

// Code implements [state.Value].
func (s *MaskedStreams) Code(c *state.Coder) { c.Values(s.state) }
