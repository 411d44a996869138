package lanes

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/state"
)

// batchRows is how many uniforms, or normals, a stream makes at once. It is part of
// the streams' definition, and lets even a single lane fill whole vectors.
const batchRows = 16

// Streams holds one random stream for each lane. All lanes draw the same count of
// numbers; where that count varies from lane to lane, use [MaskedStreams].
type Streams struct {
	state             *Mat
	uniforms, normals batch
}

// A batch is draws that are made together.
type batch struct {
	Mat
	// left counts the numbers at its end that are not yet handed out.
	left int
}

// Streams opens the replicates' streams for one purpose and chain. A stream's
// state is the hash of its address, so neighbouring addresses are unrelated.
func (r Replicates) Streams(purpose string, chain int) *Streams {
	s := &Streams{state: NewMat(description.StateRows, r.Count)}
	s.uniforms.Mat, s.normals.Mat = *NewMat(batchRows, r.Count), *NewMat(batchRows, r.Count)
	address := fmt.Appendf(nil, "%d %q %q %d ", r.Seed, purpose, r.Case, chain)
	for lane := range r.Count {
		hash := sha256.Sum256(binary.LittleEndian.AppendUint64(address, uint64(r.Replicate(lane))))
		for row := range description.StateRows {
			s.state.Row(row)[lane] = math.Float64frombits(binary.LittleEndian.Uint64(hash[8*row:]))
		}
	}
	return s
}

// Code implements [state.Value].
func (s *Streams) Code(c *state.Coder) {
	c.Values(s.state, &s.uniforms.Mat, &s.normals.Mat)
	c.Ints(&s.uniforms.left, &s.normals.left)
}

// Uniforms fills dst with draws from the open interval (0, 1).
func (s *Streams) Uniforms(dst *Mat) { s.uniforms.take(dst, s, (*Streams).makeUniforms) }

// Normals fills dst with standard normal draws.
func (s *Streams) Normals(dst *Mat) { s.normals.take(dst, s, (*Streams).makeNormals) }

func (s *Streams) makeUniforms() {
	randomWords(&s.uniforms.Mat, s.state)
	toUniform(s.uniforms.data)
}

func (s *Streams) makeNormals() {
	words := s.normals.Slice(0, batchRows/2)
	randomWords(words, s.state)
	x, y := words.data, s.normals.data[len(words.data):]
	surprisals(y, x)
	toNormals(x, y)
}

// take fills dst from the batch, which it renews whenever that runs out.
func (b *batch) take(dst *Mat, s *Streams, renew func(*Streams)) {
	if dst.width != b.width {
		panic("lanes: the streams and their destination differ in width")
	}
	rest := dst.data
	for len(rest) > b.left {
		rest = rest[copy(rest, b.data[len(b.data)-b.left:]):]
		renew(s)
		b.left = len(b.data)
	}
	b.left -= copy(rest, b.data[len(b.data)-b.left:])
}
