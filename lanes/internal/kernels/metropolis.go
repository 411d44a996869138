package kernels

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
	OddsRow = LogDensityRow + 1 + iota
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

// Odds sets dst = π(y)/π(x) from the two log densities.
func Odds(dst *Lane, atY, atX Lane) { *dst = exp(atY - atX) }

// Accept moves a state to the candidate where its threshold is below its odds. Odds of NaN reject.
func Accept(state, candidate []Lane, d int) {
	accept(state, candidate, candidate[ThresholdRow] < candidate[OddsRow], d)
}

func accept(state, candidate []float64, moves bool, d int) {
	x, y := points(state, candidate, d)
	state[LogDensityRow] = pick(moves, candidate[LogDensityRow], state[LogDensityRow])
	state[AcceptedRow], state[JumpRow] = indicator(moves), move(x, y, moves)
}

// Follow moves x to y, and sets jump to the squared length of that move.
func Follow(x []Lane, jump *Lane, y []Lane) {
	need(y, len(x))
	*jump = move(x, y, true)
}

// move replaces x by y if it is to move, and returns the squared length of its jump.
func move(x, y []float64, moves bool) float64 {
	length := 0.0
	for i, from := range x {
		to := pick(moves, y[i], from)
		length = math.FMA(to-from, to-from, length)
		x[i] = to
	}
	return length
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
