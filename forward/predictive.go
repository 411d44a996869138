package forward

import (
	"context"
	"errors"
	"io"

	"github.com/roadrunner/roadrunner/lanes"
)

// Predictive is a target that gives each row of its data a distribution.
type Predictive interface {
	// Extent says how much the target has to tell of its rows.
	Extent() Extent
	// OpenRows returns the rows of the one replicate in the block. That costs little until they are used.
	OpenRows(replicate lanes.Replicates) Rowwise
}

// An Extent counts what a [Predictive] target can give.
type Extent struct {
	// Numbers is the length of a completed draw.
	Numbers int
	// Checked and Predicted count the rows of [Rowwise.Check] and [Rowwise.Predict].
	Checked, Predicted int
	// NotLeftOut says why its rows cannot be left out one at a time, or is nil if they can.
	NotLeftOut error
}

// ExtentOf returns that of any target.
func ExtentOf(target Target) Extent {
	if predictive, ok := target.(Predictive); ok {
		return predictive.Extent()
	}
	return Extent{NotLeftOut: errors.New("only a formula tells the density of each row of data")}
}

// Rowwise takes draws from a posterior to the rows of data. Its methods call use for each row, with a
// number for each draw, in memory that they then use again.
type Rowwise interface {
	io.Closer
	// Complete appends to a point of the parameters all else that the rows depend on, such as a simulator's
	// answer. That is cheap just after the point was evaluated. The other methods take completed draws.
	Complete(point []float64) ([]float64, error)
	// LogLikelihoods gives the log density of each row.
	LogLikelihoods(ctx context.Context, draws [][]float64, use func(Row, []float64)) error
	// Check gives data drawn from the model, in place of some of those that it was given.
	Check(ctx context.Context, draws [][]float64, use func(Row, []float64)) error
	// Predict gives data drawn from the model for the new rows that it was told to predict. They are NaN where it has no distribution.
	Predict(ctx context.Context, draws [][]float64, use func(Row, []float64)) error
}

// A Row is one observation.
type Row struct {
	// Line is the place of its line in the density, and Number its row in the data. Both count from 1.
	Line, Number int
	Variable     string
	// Observed is NaN if it is not known.
	Observed float64
	// X is a number to draw it against, which XName names. Without one, they are NaN and "".
	X     float64
	XName string
	// Curve names the trajectory that it lies on, if X is the time of one.
	Curve string
}
