package lanes

import "github.com/roadrunner/roadrunner/lanes/internal/kernels"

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
	m := NewMat(kernels.PointRow+d, width)
	return State{m, m.Slice(kernels.PointRow, m.rows), m.Row(kernels.LogDensityRow), m.Row(kernels.AcceptedRow), m.Row(kernels.JumpRow)}
}

// A Candidate is a proposed state on its way to being accepted or rejected.
type Candidate struct {
	Record *Mat
	// Y is the point, and LogDensity the target's value there.
	Y          *Mat
	LogDensity Vec
	// Odds is the probability of accepting it, before that is capped at 1.
	Odds Vec
	// Z holds d standard normals. The two rows of Uniforms are Choice, to choose
	// among proposals, and Threshold, to compare with Odds.
	Z, Uniforms       *Mat
	Choice, Threshold Vec
}

// NewCandidate returns zeros in d dimensions.
func NewCandidate(d, width int) Candidate {
	m, end := NewMat(kernels.CandidateRows(d), width), kernels.ProposedRow+d
	return Candidate{
		Record: m, Y: m.Slice(kernels.ProposedRow, end), LogDensity: m.Row(kernels.LogDensityRow), Odds: m.Row(kernels.OddsRow),
		Z: m.Slice(end, m.rows), Uniforms: m.Slice(kernels.ChoiceRow, kernels.ThresholdRow+1),
		Choice: m.Row(kernels.ChoiceRow), Threshold: m.Row(kernels.ThresholdRow),
	}
}

// A Trip is the regions of a step's x and y, with the normal that proposed it.
type Trip struct {
	Record      *Mat
	Here, There Vec
}

// NewTrip returns a trip within region 0.
func NewTrip(width int) Trip {
	m := NewMat(kernels.TripRows, width)
	return Trip{m, m.Row(kernels.HereRow), m.Row(kernels.ThereRow)}
}

// Totals sums a chain's states. Sums about an origin among them lose no digits far from 0.
type Totals struct {
	Record *Mat
	// Sums holds Σ(x - Origin), and Squares Σ(x - Origin)².
	Origin, Sums, Squares *Mat
	Accepted, Jump        Vec
}

// NewTotals returns the totals of no states.
func NewTotals(origin *Mat) Totals {
	d := origin.rows
	m := NewMat(kernels.PointRow+3*d, origin.width)
	part := func(i int) *Mat { return m.Slice(kernels.PointRow+i*d, kernels.PointRow+(i+1)*d) }
	copy(part(0).data, origin.data)
	return Totals{m, part(0), part(1), part(2), m.Row(kernels.AcceptedRow), m.Row(kernels.JumpRow)}
}
