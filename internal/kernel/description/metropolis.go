package description

import "math"

// A state is a record of these rows, the last of them the first of its point.
const (
	LogDensityRow = iota
	AcceptedRow
	JumpRow
	PointRow
)

// A candidate is a record of its log density, these rows, the rest of its point,
// and d standard normals.
const (
	RatioRow = LogDensityRow + 1 + iota
	ChoiceRow
	ThresholdRow
	ProposedRow
)

// CandidateRows is the length of a candidate's record in d dimensions.
func CandidateRows(d int) int { return ProposedRow + 2*d }

// points returns the points of a state and a candidate.
func points(state, candidate []float64, d int) (x, y []float64) {
	oftenSmall(d)
	need(state, PointRow+d)
	need(candidate, CandidateRows(d))
	return state[PointRow:][:d], candidate[ProposedRow:][:d]
}

// AcceptanceRatio sets dst = π(y)/π(x) from the two log densities.
func AcceptanceRatio(dst *Lane, atY, atX Lane) { *dst = exp(atY - atX) }

// acceptance is the probability of accepting at the given acceptance ratio.
func acceptance(ratio float64) float64 { return pick(ratio > 0, lesser(ratio, 1), 0) }

// Accept moves a state to the candidate where its threshold is below its acceptance
// ratio. A ratio of NaN rejects.
func Accept(state, candidate []Lane, d int) {
	accept(state, candidate, candidate[ThresholdRow] < candidate[RatioRow], d)
}

func accept(state, candidate []float64, moves bool, d int) {
	x, y := points(state, candidate, d)
	state[LogDensityRow] = pick(moves, candidate[LogDensityRow], state[LogDensityRow])
	state[AcceptedRow], state[JumpRow] = indicator(moves), replace(x, y, moves)
}

// MoveTo moves x to y, and sets jump to the squared length of that move.
func MoveTo(x []Lane, jump *Lane, y []Lane) {
	need(y, len(x))
	*jump = replace(x, y, true)
}

// replace sets x to y if it is to move, and returns the squared length of its jump.
func replace(x, y []float64, moves bool) float64 {
	length := 0.0
	for i, from := range x {
		to := pick(moves, y[i], from)
		length = math.FMA(to-from, to-from, length)
		x[i] = to
	}
	return length
}

// CopyWhere copies src to dst in the lanes where flag is 1.
func CopyWhere(dst, src []Lane, flag Lane) {
	need(src, len(dst))
	if some(flag > 0) {
		for i := range dst {
			dst[i] = pick(flag > 0, src[i], dst[i])
		}
	}
}

// Accumulate adds a step to a chain's totals. These are a record like a state's, whose
// point is an origin and is followed by the sums of x - origin and of its square.
func Accumulate(totals, x []Lane, accepted, jump Lane) {
	d := len(x)
	oftenSmall(d)
	need(totals, PointRow+3*d)
	totals[AcceptedRow] += accepted
	totals[JumpRow] += jump
	origin, sums, squares := totals[PointRow:], totals[PointRow+d:], totals[PointRow+2*d:]
	for i := range x {
		deviation := x[i] - origin[i]
		sums[i] += deviation
		squares[i] = math.FMA(deviation, deviation, squares[i])
	}
}
