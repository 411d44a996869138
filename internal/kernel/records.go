package kernel

import (
	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/lanes"
)

// TDegrees is the degrees of freedom of the t components of a proposal mixture.
const TDegrees = description.TDegrees

// ProductRows is the number of sums that [RingProducts] keeps for a piece of a ring.
const ProductRows = description.ProductRows

// The fields of each of these types are rows of its Record, as those of a [lanes.State] are.

// A Transition holds the regions of a step's x and y, and which normal proposed y.
type Transition struct {
	Record   *lanes.Mat
	From, To lanes.Vec
}

// NewTransition returns a transition within region 0.
func NewTransition(width int) Transition {
	m := lanes.NewMat(description.TransitionRows, width)
	return Transition{m, m.Row(description.FromRegionRow), m.Row(description.ToRegionRow)}
}

// A Move holds the auxiliary variables of one proposal from a proposal mixture.
type Move struct {
	Record *lanes.Mat
	// Local is 1 for a local move and 0 for a jump. Normal is the index of the normal that y is drawn around.
	Local, Normal lanes.Vec
	// The caller fills Uniforms with uniform draws, and Chi with standard normals.
	Uniforms, Chi *lanes.Mat
}

// NewMove returns zeros in d dimensions.
func NewMove(d, width int) Move {
	m := lanes.NewMat(description.MoveRows(d), width)
	return Move{
		Record: m, Local: m.Row(description.LocalRow), Normal: m.Row(description.ToNormalRow),
		Uniforms: m.Slice(description.FromUniformRow, description.ChiRow), Chi: m.Slice(description.ChiRow, m.Rows()),
	}
}

// PseudoCounts holds how many points each parameter of a fitted normal counts for in an [MStep].
type PseudoCounts struct {
	Record                            *lanes.Mat
	Weight, Mean, Scale, Correlations lanes.Vec
}

// NewPseudoCounts returns zeros.
func NewPseudoCounts(width int) PseudoCounts {
	m := lanes.NewMat(description.PseudoCountRows, width)
	return PseudoCounts{
		m, m.Row(description.WeightCountRow), m.Row(description.MeanCountRow),
		m.Row(description.ScaleCountRow), m.Row(description.CorrelationCountRow),
	}
}

// Totals sums a chain's states. Sums about an origin among them lose no digits far from 0.
type Totals struct {
	Record *lanes.Mat
	// Sums holds Σ(x - Origin), and Squares Σ(x - Origin)².
	Origin, Sums, Squares *lanes.Mat
	Accepted, Jump        lanes.Vec
}

// NewTotals returns the totals of no states.
func NewTotals(origin *lanes.Mat) Totals {
	d := origin.Rows()
	m := lanes.NewMat(description.PointRow+3*d, origin.Width())
	part := func(i int) *lanes.Mat { return m.Slice(description.PointRow+i*d, description.PointRow+(i+1)*d) }
	copy(part(0).Flat(), origin.Flat())
	return Totals{m, part(0), part(1), part(2), m.Row(description.AcceptedRow), m.Row(description.JumpRow)}
}

// NewPlanes returns room for the planes between all pairs of regions. Each is an
// offset and then a normal, and the pairs (i, j) come in the order (0,1), (0,2),
// (1,2), (0,3), ... Region i is on the side where normal·x ≥ offset.
func NewPlanes(regions, dimension, width int) *lanes.Mat {
	return lanes.NewMat(description.PlaneRows(regions, dimension), width)
}

// The methods by which a lane's solver of an ODE steps.
const (
	Explicit = description.Explicit
	Implicit = description.Implicit
	Failed   = description.Failed
)

// A Clock holds where each lane's solver of an ODE stands.
type Clock struct {
	Record                    *lanes.Mat
	Time, Step, Taken, Method lanes.Vec
	// Counts is the rows that count the steps since the last output.
	Counts lanes.Vec
}

// NewClock returns a clock before its first step.
func NewClock(width int) Clock {
	m := lanes.NewMat(description.ClockRows, width)
	return Clock{
		Record: m, Time: m.Row(description.TimeRow), Step: m.Row(description.StepRow),
		Taken: m.Row(description.TakenRow), Method: m.Row(description.MethodRow),
		Counts: m.Slice(description.StepsRow, description.ClockRows).Flat(),
	}
}
