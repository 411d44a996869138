package chains

import (
	"encoding/gob"
	"errors"
	"io"

	"github.com/roadrunner/roadrunner/stages/metrics"
)

// An Outcome is what is stored of a replicate that did not fail.
type Outcome struct {
	// Snapshots has an entry for each checkpoint.
	Snapshots []Snapshot
	// LowestAcceptance is that of the chain that moved least.
	LowestAcceptance float64
	// Rhat is the largest split R-hat of any variable, from means and variances alone.
	Rhat float64
	// Undefined counts the proposals whose log density was NaN, and FirstUndefined spells one.
	Undefined      int
	FirstUndefined string
}

// A Snapshot is a replicate at one checkpoint.
type Snapshot struct {
	metrics.Summary
	// Recorded holds a value for each of the shard's recorded measures.
	Recorded []float64
}

// Final is the snapshot at the last iteration.
func (o Outcome) Final() Snapshot { return o.Snapshots[len(o.Snapshots)-1] }

// ReadOutcomes reads a shard's output [Outcomes], in the order of the replicates.
func ReadOutcomes(in io.Reader) ([]Outcome, error) {
	var all []Outcome
	for decoder := gob.NewDecoder(in); ; {
		var block []Outcome
		if err := decoder.Decode(&block); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, block...)
	}
}
