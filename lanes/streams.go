package lanes

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/lanes/internal/kernels"
)

// normalBatch is how many normals a stream makes at once. It is part of the
// streams' definition, and lets even a single lane fill whole vectors.
const normalBatch = 16

// Streams holds one random stream for each lane.
type Streams struct {
	state *Mat
	// words is the first half of batch, and unused the part not yet handed out.
	batch, words *Mat
	unused       Vec
}

// Streams opens the replicates' streams for one purpose and chain. A stream's
// state is the hash of its address, so neighbouring addresses are unrelated.
func (r Replicates) Streams(purpose string, chain int) *Streams {
	s := &Streams{state: NewMat(kernels.StateRows, r.Count), batch: NewMat(normalBatch, r.Count)}
	s.words = s.batch.Slice(0, normalBatch/2)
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
	randomWords(dst, s.state)
	toUniform(dst.data)
}

// Normals fills dst with standard normal draws.
func (s *Streams) Normals(dst *Mat) {
	if dst.width != s.state.width {
		panic("lanes: the streams and their destination differ in width")
	}
	for rest := dst.data; len(rest) > 0; {
		if len(s.unused) == 0 {
			randomWords(s.words, s.state)
			toNormals(s.words.data, s.batch.data[len(s.words.data):])
			s.unused = s.batch.data
		}
		n := copy(rest, s.unused)
		rest, s.unused = rest[n:], s.unused[n:]
	}
}
