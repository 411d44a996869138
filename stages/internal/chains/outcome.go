package chains

import (
	"bytes"
	"io"
	"sync"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

// An Outcome is what is stored of a replicate that did not fail.
type Outcome struct {
	// Summaries has an entry for each checkpoint.
	Summaries []Summary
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
	// Steps counts those of each chain.
	Steps     int
	Posterior Posterior
	// Result is the state of an optimiser's own result, or empty.
	Result []byte
}

// A Summary is a replicate at one checkpoint.
type Summary struct {
	metrics.Summary
	// Kept counts the states that each chain has kept so far.
	Kept int
	// Recorded holds a value for each of the shard's recorded measures.
	Recorded []float64
	// Details holds those of the metrics that are [metrics.Detailed], by name.
	Details setting.Named[[]byte]
}

// Final is the summary at the last iteration.
func (o Outcome) Final() Summary { return o.Summaries[len(o.Summaries)-1] }

// Code implements [state.Value].
func (o *Outcome) Code(c *state.Coder) {
	c.Floats(&o.LowestAcceptance, &o.Rhat, &o.SpreadRatio)
	c.Bools(&o.Level)
	c.Ints(&o.Undefined, &o.Steps)
	c.Text(&o.FirstUndefined)
	state.List(c, &o.Summaries, (*Summary).code)
	o.Posterior.code(c)
	c.Bytes(&o.Result)
}

func (s *Summary) code(c *state.Coder) {
	c.Ints(&s.Replicate, &s.Kept, &s.Partition.Regions)
	c.Slices(&s.Estimate, &s.Variance, &s.Last, &s.Partition.Values, &s.Recorded)
	c.Floats(&s.Acceptance, &s.Jump, &s.Evaluations, &s.Gradients)
	c.Text(&s.Partition.Shape)
	state.List(c, (*[]setting.NamedValue[[]byte])(&s.Details), func(details *setting.NamedValue[[]byte], c *state.Coder) {
		c.Text(&details.Name)
		c.Bytes(&details.Value)
	})
	state.List(c, (*[]setting.NamedValue[float64])(&s.Statistics), func(mean *setting.NamedValue[float64], c *state.Coder) {
		c.Text(&mean.Name)
		c.Floats(&mean.Value)
	})
}

// The outcomes are stored as state, since gob would cost a twentieth of a run.
func writeOutcomes(out io.Writer, outcomes []Outcome) error {
	var data []byte
	for i := range outcomes {
		data = state.Append(data[:0], &outcomes[i])
		if _, err := out.Write(data); err != nil {
			return err
		}
	}
	return nil
}

var outcomeBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// ReadOutcomes reads a shard's output [Outcomes], in the order of the replicates.
func ReadOutcomes(in io.Reader) (all []Outcome, err error) {
	buffer := outcomeBuffers.Get().(*bytes.Buffer)
	defer outcomeBuffers.Put(buffer)
	buffer.Reset()
	_, err = buffer.ReadFrom(in)
	for data := buffer.Bytes(); err == nil && len(data) > 0; {
		all = append(all, Outcome{})
		data = state.Restore(data, &all[len(all)-1])
	}
	return all, err
}
