package stages

import (
	"fmt"
	"math"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A measure task lists the series, by their index in the layout, that are null in some replicate
// because a variable was not finite. The other replicates are no fair sample of such a series.
const (
	voidOutput = "void"
	voidSeries = table.Int("series")
)

// voidUndefined makes a measure null in the replicates whose variable was not finite in some kept
// draw up to the checkpoint with index c, which its mean shows. It reports whether there are such nulls.
func voidUndefined(m chains.Measure, series []float64, outcomes []chains.Outcome, c int) (void bool) {
	metric, _ := metrics.Lookup(m.Metric)
	for i := 0; metric.PerVariable && i < len(outcomes); i++ {
		s := &outcomes[i].Summaries[c]
		if mean := s.Estimate[m.Variable]; s.Kept == 0 || !math.IsNaN(mean) && !math.IsInf(mean, 0) {
			continue
		}
		// Infinite draws can still be ranked, and the gauges have seen to those that are NaN.
		if metric.FromDraws == nil {
			series[i] = math.NaN()
		}
		void = void || math.IsNaN(series[i])
	}
	return void
}

// reportVoid tells the aggregate which series are void, and the user why.
func reportVoid(job *pipeline.Job, void []int64, quantities []quantity) error {
	if len(void) == 0 {
		return nil
	}
	const mostNamed = 3
	names := grouping.Distinct(void, func(series int64) string { return quantities[int(series)%len(quantities)].shown() })
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	job.Warn("metrics are null where a variable is undefined or infinite in some kept draws: " + strings.Join(names, ", ") +
		". Look for a log, root or division that the parameters' bounds do not protect.")
	out := table.NewWriter(job.Output(voidOutput), table.NewSchema(voidSeries))
	voidSeries.Append(out, void...)
	return out.Close()
}
