package lanes

import "github.com/roadrunner/roadrunner/internal/kernel/description"

// The fields of each of these types are rows of its Record. That is what kernels
// take, for every argument of a call costs a single replicate as much as a few sums.

// A State is where a chain stands, and how it came there.
type State struct {
	Record *Mat
	// X is the point, and LogDensity the target's value there.
	X          *Mat
	LogDensity Vec
	// Accepted is 1 where the last step moved, and Jump is the squared length of that move.
	Accepted, Jump Vec
}

// NewState returns zeros in d dimensions.
func NewState(d, width int) State {
	m := NewMat(description.PointRow+d, width)
	return State{m, m.Slice(description.PointRow, m.rows), m.Row(description.LogDensityRow), m.Row(description.AcceptedRow), m.Row(description.JumpRow)}
}

// A Candidate is a proposed state on its way to being accepted or rejected.
type Candidate struct {
	Record *Mat
	// Y is the point, and LogDensity the target's value there.
	Y          *Mat
	LogDensity Vec
	// Odds is the acceptance ratio: the probability of accepting, before that is capped at 1.
	Odds Vec
	// Z holds d standard normals. The two rows of Uniforms are Choice, to choose
	// among proposals, and Threshold, to compare with Odds.
	Z, Uniforms       *Mat
	Choice, Threshold Vec
}

// NewCandidate returns zeros in d dimensions.
func NewCandidate(d, width int) Candidate {
	m, end := NewMat(description.CandidateRows(d), width), description.ProposedRow+d
	return Candidate{
		Record: m, Y: m.Slice(description.ProposedRow, end), LogDensity: m.Row(description.LogDensityRow), Odds: m.Row(description.RatioRow),
		Z: m.Slice(end, m.rows), Uniforms: m.Slice(description.ChoiceRow, description.ThresholdRow+1),
		Choice: m.Row(description.ChoiceRow), Threshold: m.Row(description.ThresholdRow),
	}
}
