package metrics

import (
	"io"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("log_density", Metric{
		Help:          "The log density of the target at the estimate.",
		Better:        Unmoved,
		FromSummaries: logDensity,
	})
}

// logDensity evaluates each estimate in its own replicate's lane, because a
// target's data or noise may differ between replicates.
func logDensity(b Batch) ([]float64, error) {
	density, err := b.Target.Open(b.Replicates)
	if err != nil {
		return nil, err
	}
	if closer, ok := density.(io.Closer); ok {
		defer closer.Close()
	}
	// The lanes of replicates that failed need some point too.
	x := lanes.Repeat(b.Summaries[0].Estimate, b.Replicates.Count)
	for _, s := range b.Summaries {
		x.SetColumn(s.Replicate-b.Replicates.First, s.Estimate)
	}
	parameters := x.Slice(0, len(forward.SpaceOf(b.Target).Names()))
	values := lanes.NewVec(b.Replicates.Count, 0)
	if err := density.Evaluate(values, parameters); err != nil {
		return nil, err
	}
	return b.Each(func(s *Summary) float64 { return values[s.Replicate-b.Replicates.First] })
}
