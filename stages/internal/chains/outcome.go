package chains

import (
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
	// SpreadRatio is the largest ratio of a parameter's variances in two halves of chains.
	SpreadRatio float64
	// Level is set if the warm-up found a funnel whose mass does not fall towards its neck.
	Level bool
	// Undefined counts the proposals whose log density was NaN, and FirstUndefined spells one.
	Undefined      int
	FirstUndefined string
	// Annealed is zero in a sample stage.
	Annealed Annealed
}

// A Snapshot is a replicate at one checkpoint.
type Snapshot struct {
	metrics.Summary
	// Recorded holds a value for each of the shard's recorded measures.
	Recorded []float64
}

// Final is the snapshot at the last iteration.
func (o Outcome) Final() Snapshot { return o.Snapshots[len(o.Snapshots)-1] }

// code lists what is stored, for both writing and reading.
func (o *Outcome) code(c *coder) {
	c.number(&o.LowestAcceptance)
	c.number(&o.Rhat)
	c.number(&o.SpreadRatio)
	c.flag(&o.Level)
	c.count(&o.Undefined)
	c.text(&o.FirstUndefined)
	codeList(c, &o.Snapshots, (*Snapshot).code)
	o.Annealed.code(c)
}

func (s *Snapshot) code(c *coder) {
	c.count(&s.Replicate)
	c.numbers(&s.Estimate)
	c.numbers(&s.Variance)
	c.numbers(&s.Last)
	c.number(&s.Acceptance)
	c.number(&s.Jump)
	c.number(&s.Evaluations)
	c.text(&s.Partition.Shape)
	c.count(&s.Partition.Regions)
	c.numbers(&s.Partition.Values)
	c.numbers(&s.Recorded)
}

func writeOutcomes(out io.Writer, outcomes []Outcome) error {
	var c coder
	for i := range outcomes {
		c.data = c.data[:0]
		outcomes[i].code(&c)
		if _, err := out.Write(c.data); err != nil {
			return err
		}
	}
	return nil
}

// ReadOutcomes reads a shard's output [Outcomes], in the order of the replicates.
func ReadOutcomes(in io.Reader) ([]Outcome, error) {
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	var all []Outcome
	for c := (coder{data: data, reading: true}); len(c.data) > 0; {
		all = append(all, Outcome{})
		all[len(all)-1].code(&c)
	}
	return all, nil
}
