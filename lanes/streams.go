package lanes

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/lanes/internal/kernels"
)

// batchRows is how many uniforms, or normals, a stream makes at once. It is part of
// the streams' definition, and lets even a single lane fill whole vectors.
const batchRows = 16

// Streams holds one random stream for each lane.
type Streams struct {
	state             *Mat
	uniforms, normals batch
}

// A batch is draws that are made together, and the part of them not yet handed out.
type batch struct {
	*Mat
	unused Vec
}

// Streams opens the replicates' streams for one purpose and chain. A stream's
// state is the hash of its address, so neighbouring addresses are unrelated.
func (r Replicates) Streams(purpose string, chain int) *Streams {
	s := &Streams{state: NewMat(kernels.StateRows, r.Count)}
	s.uniforms.Mat, s.normals.Mat = NewMat(batchRows, r.Count), NewMat(batchRows, r.Count)
	address := fmt.Appendf(nil, "%d %q %q %d ", r.Seed, purpose, r.Case, chain)
	for lane := range r.Count {
		hash := sha256.Sum256(binary.LittleEndian.AppendUint64(address, uint64(r.First+lane)))
		for row := range kernels.StateRows {
			s.state.Row(row)[lane] = math.Float64frombits(binary.LittleEndian.Uint64(hash[8*row:]))
		}
	}
	return s
}

// Uniforms fills dst with draws from the open interval (0, 1).
func (s *Streams) Uniforms(dst *Mat) {
	for rest := s.uniforms.take(dst, dst.data); len(rest) > 0; rest = s.uniforms.take(dst, rest) {
		randomWords(s.uniforms.Mat, s.state)
		toUniform(s.uniforms.data)
		s.uniforms.unused = s.uniforms.data
	}
}

// Normals fills dst with standard normal draws.
func (s *Streams) Normals(dst *Mat) {
	for rest := s.normals.take(dst, dst.data); len(rest) > 0; rest = s.normals.take(dst, rest) {
		words := s.normals.Slice(0, batchRows/2)
		randomWords(words, s.state)
		toNormals(words.data, s.normals.data[len(words.data):])
		s.normals.unused = s.normals.data
	}
}

// take moves draws into rest, the unfilled end of dst, and returns what is still unfilled.
func (b *batch) take(dst *Mat, rest Vec) Vec {
	if dst.width != b.width {
		panic("lanes: the streams and their destination differ in width")
	}
	n := copy(rest, b.unused)
	b.unused = b.unused[n:]
	return rest[n:]
}
