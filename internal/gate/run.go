// Package gate decides whether a finished run is worse than a baseline run.
// docs/gate.md explains the tests.
package gate

import "math"

// A Key names one metric of one cell. What does not apply is zero.
type Key struct {
	Table, Target, Case, Sampler string
	Metric, Variable             string
	Iteration                    int64
}

// A Series holds one metric of one cell for every replicate.
type Series struct {
	Key
	// Values has NaN for a replicate that failed or whose value is null.
	Values []float64
	// Nulls lists the replicates that finished, but whose value is null.
	Nulls []int
}

// undefined returns the series that is 1 where s is null and 0 where it has a
// value. A chain that stops moving shows there, not in the values that remain.
func (s Series) undefined() Series {
	u := Series{Key: s.Key, Values: make([]float64, len(s.Values))}
	u.Metric += " is null"
	for r, x := range s.Values {
		if math.IsNaN(x) {
			u.Values[r] = x
		}
	}
	for _, r := range s.Nulls {
		u.Values[r] = 1
	}
	return u
}

// An Amount is a number that a run has only one of, such as a cell's share of failed replicates.
type Amount struct {
	Key
	Value float64
}

// A Table is what the gate knows of a table without reading it.
type Table struct {
	Name string
	// Digest is equal for equal bytes.
	Digest string
	// Measured is whether a metrics stage speaks for the table: its own, or one before or after it.
	Measured bool
}

// A Run is what the gate reads of a finished run.
type Run struct {
	// Tables is sorted by name.
	Tables []Table
	Series []Series
	// Better says of each metric whether "lower" or "higher" is better; otherwise neither is.
	Better map[string]string
	// Failed holds each cell's share of failed replicates.
	Failed []Amount
	// Times holds each sampler's CPU time per step, in nanoseconds.
	Times []Amount
}
